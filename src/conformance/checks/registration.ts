import { listenOnLoopback } from '../client/loopback.ts';
import { endpointOf } from '../client/metadata.ts';
import { check, type Run } from '../run.ts';
import { Inapplicable, needed } from '../stops.ts';

const UNSAFE_REDIRECTS = ['http://conformance.invalid/callback', 'javascript:void(0)'];
const FLOOD = 300;

async function flood(run: Run, name: string, url: string | URL, request?: object): Promise<void> {
  for (let sent = 0; sent < FLOOD; sent++) {
    const { status, headers } = await run.http.sendOnce(url, request);
    if (status === 429) {
      run.expect('SEC-01', `the ${name} endpoint's 429 has Retry-After`, !!headers['retry-after']);
      return;
    }
  }
  run.gap('SEC-01', `the ${name} endpoint took ${FLOOD} requests; its limit may be higher`);
}

async function offerDocumentsOnLoopback(run: Run): Promise<void> {
  const client = await run.oauthClient();
  const { server, port, close } = await listenOnLoopback();
  let connections = 0;
  server.on('connection', () => connections++);
  try {
    for (const site of ['https://127.0.0.1', 'https://localhost', 'http://127.0.0.1']) {
      const url = client.authorizationUrl({ client_id: `${site}:${port}/client.json` });
      const { location = '' } = (await run.http.send(url)).headers;
      const isTrusted = location.startsWith(client.redirectUri);
      run.expect('AUTH-19', 'nothing is sent to a client whose document is unread', !isTrusted);
    }
  } finally {
    close();
  }
  run.expect('AUTH-19', 'no client document is fetched from loopback', connections === 0);
}

export const REGISTRATION_CHECKS = [
  check(['AUTH-20'], async (run) => {
    const { metadata, document } = await run.issuer();
    if (document.status === 200 && !metadata.registration_endpoint) {
      throw new Inapplicable('only with dynamic registration');
    }
    const { reply } = await run.registration();
    needed(![401, 403].includes(reply.status), 'registration is not open to everyone');
    const { client_id, token_endpoint_auth_method: method = 'none' } = reply.json ?? {};
    const isPublic = typeof client_id === 'string' && method === 'none';
    run.expect('AUTH-20', 'a public client may redirect to loopback', isPublic, reply.summary);
    for (const uri of UNSAFE_REDIRECTS) {
      const { json } = await run.register(uri);
      const isKept = json?.client_id && [json.redirect_uris ?? uri].flat().includes(uri);
      run.expect('AUTH-20', `${uri} cannot be registered`, !isKept);
    }
  }),

  check(['AUTH-19'], async (run) => {
    const { metadata, document } = await run.issuer();
    if (document.status === 200 && metadata.client_id_metadata_document_supported !== true) {
      throw new Inapplicable('only with client metadata documents');
    }
    run.gap('AUTH-19', 'needs a public https host, to serve faulty client documents');
    // To a server elsewhere, our loopback address would mean one of its own ports.
    if (run.target.isLocal) {
      await offerDocumentsOnLoopback(run);
    }
  }),
];

/** Runs after all else that uses OAuth, since it uses up the allowance. None of it can succeed. */
export const FLOOD_CHECK = check(['SEC-01'], async (run) => {
  needed(run.options.flood, 'needs --flood');
  const client = await run.oauthClient();
  const { issuer } = client;
  await flood(run, 'authorization', client.authorizationUrl({ response_type: 'none' }));
  const refresh = client.form({ grant_type: 'refresh_token', refresh_token: 'none' });
  await flood(run, 'token', endpointOf(issuer, 'token'), refresh);
  const malformed = { method: 'POST', headers: { 'content-type': 'application/json' }, body: '[]' };
  await flood(run, 'registration', endpointOf(issuer, 'registration'), malformed);
  if (issuer.metadata.revocation_endpoint) {
    await flood(
      run,
      'revocation',
      endpointOf(issuer, 'revocation'),
      client.form({ token: 'none' }),
    );
  }
});
