import type { Reply } from '../client/http.ts';
import type { Fields } from '../client/oauth-client.ts';
import { nonsense } from '../client/scratch.ts';
import { check, type Run } from '../run.ts';
import { needed } from '../stops.ts';

const MAX_HOPS = 5;

interface Visit {
  reply: Reply;
  /** What the server sends to the client, if it sends the browser there. */
  sent?: URLSearchParams;
  isRefused: boolean;
}

/** An authorization request, made by somebody who is not signed in. */
async function visit(run: Run, fields: Fields = {}): Promise<Visit> {
  const client = await run.oauthClient();
  const reply = await run.http.send(client.authorizationUrl(fields));
  const { location = '' } = reply.headers;
  const isForClient = location.startsWith(client.redirectUri) && URL.canParse(location);
  const sent = isForClient ? new URL(location).searchParams : undefined;
  return { reply, sent, isRefused: sent ? sent.has('error') : reply.status === 400 };
}

/** A request with one fault. Its refusal counts only if the same request without it is taken. */
async function faultyVisit(run: Run, fields: Fields): Promise<Visit> {
  needed(!(await visit(run)).isRefused, 'the server refuses even a sound authorization request');
  const faulty = await visit(run, fields);
  needed(faulty.isRefused || faulty.sent, 'needs a person: the server asks for a sign-in first');
  return faulty;
}

async function expectInvalidTarget(run: Run, what: string, resource: string[]): Promise<void> {
  const { reply, sent } = await faultyVisit(run, { resource });
  const isTold = sent ? sent.get('error') === 'invalid_target' : /invalid_target/.test(reply.text);
  const got = sent?.get('error') ?? reply.summary;
  run.expect('AUTH-24', `${what} gets invalid_target`, isTold, got);
}

/** The page on which a person would land. Redirects are followed only here, and with no token. */
async function firstPage(run: Run): Promise<Reply> {
  let { reply, sent } = await visit(run);
  for (let hops = 0; hops < MAX_HOPS && !sent && reply.headers.location; hops++) {
    const { location } = reply.headers;
    needed(URL.canParse(location, reply.url), 'the authorization endpoint redirects nowhere');
    reply = await run.http.send(new URL(location, reply.url));
  }
  const isPage = reply.type === 'text/html' && !reply.headers.location;
  return needed(isPage && reply, `no sign-in page was found (${reply.summary})`);
}

export const AUTHORIZATION_CHECKS = [
  check(['AUTH-21'], async (run) => {
    for (const [what, fields] of [
      ['without PKCE', { code_challenge: undefined, code_challenge_method: undefined }],
      ['with plain PKCE', { code_challenge_method: 'plain' }],
    ] as const) {
      const { isRefused, reply } = await faultyVisit(run, fields);
      run.expect('AUTH-21', `a request ${what} is refused`, isRefused, reply.summary);
    }
  }),

  check(['AUTH-22'], async (run) => {
    const { redirectUri } = await run.oauthClient();
    for (const suffix of ['/further', '?further=1']) {
      const redirect_uri = redirectUri + suffix;
      // A second fault tempts a lax server to answer at once, at the wrong address.
      const tempted = await visit(run, { redirect_uri, response_type: 'none' });
      const { sent } = tempted.sent ? tempted : await faultyVisit(run, { redirect_uri });
      run.expect('AUTH-22', 'nothing is sent to an unregistered address', !sent);
    }
  }),

  check(['AUTH-24'], async (run) => {
    const { endpoint, context } = run.target;
    await expectInvalidTarget(run, 'an unknown resource', [`${endpoint.origin}/${nonsense()}/mcp`]);
    if (run.target.isMulti) {
      const other = needed(run.options.otherUrl, 'needs --other-url');
      await expectInvalidTarget(run, 'a pair of contexts', [context.mcp_endpoint, other]);
    }
  }),

  check(['AUTH-09'], async (run) => {
    const { isRefused } = await faultyVisit(run, { resource: run.target.endpoint.origin });
    needed(isRefused, 'needs a person who tries a token that was issued for the origin');
    run.expect('AUTH-09', 'no token is issued for the origin', true);
  }),

  check(['AUTH-34'], async (run) => {
    const { sent } = await visit(run, { response_type: 'none' });
    const { url } = await run.issuer();
    if (sent) {
      const iss = sent.get('iss') ?? 'no iss';
      run.expect('AUTH-34', 'an error response names its issuer', iss === url, iss);
    }
    needed(sent ?? run.options.askPerson, 'needs --interactive');
  }),

  check(['SEC-03'], async (run) => {
    const { headers } = await firstPage(run);
    const policy = String(headers['content-security-policy'] ?? '');
    const directive = (name: string) =>
      new RegExp(String.raw`(?:^|[;,])\s*${name}\s([^;,]*)`, 'i').exec(policy)?.[1]?.trim();
    const isUnframed = directive('frame-ancestors') === "'none'";
    run.expect('SEC-03', 'the sign-in page cannot be framed', isUnframed, policy || 'no policy');
    const scripts = directive('script-src') ?? directive('default-src') ?? '*';
    run.expect('SEC-03', 'its policy limits scripts', !scripts.split(/\s+/).includes('*'), scripts);
    const caching = headers['cache-control'] ?? 'no Cache-Control';
    run.expect('SEC-03', 'it is not stored', /\bno-store\b/.test(caching), caching);
  }),

  check(['AUTH-41'], (run) =>
    run.gap('AUTH-41', 'needs a person who signs in: SEC-03 checks only the page before that'),
  ),
];
