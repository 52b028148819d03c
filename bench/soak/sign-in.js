import { createHash, randomBytes } from 'node:crypto';

const CALLBACK = 'https://assistant.example/callback';
const PASSWORD = 'four plain words together';

/** Enrols the owner, who approves one client. Gives that client's `token`, and a way to `refresh` it. */
export async function signIn({ url, enrolmentLink }, scopes) {
  const at = (path) => new URL(path, url);
  const submit = formSubmitter();
  await submit(enrolmentLink, { name: 'Owner', password: PASSWORD, repeat: PASSWORD });

  const metadata = JSON.stringify({ client_name: 'Soak', redirect_uris: [CALLBACK] });
  const { client_id } = await post(at('/oauth/register'), metadata);
  const code_verifier = randomBytes(32).toString('base64url');
  const query = new URLSearchParams({
    client_id,
    response_type: 'code',
    redirect_uri: CALLBACK,
    scope: scopes.join(' '),
    code_challenge: createHash('sha256').update(code_verifier).digest('base64url'),
    code_challenge_method: 'S256',
  });
  const consent = { decision: 'allow', scope: scopes, buckets: 'all' };
  const code = (await submit(at(`/oauth/authorize?${query}`), consent)).searchParams.get('code');

  const ask = (fields) => post(at('/oauth/token'), new URLSearchParams({ client_id, ...fields }));
  let tokens = await ask({ grant_type: 'authorization_code', code, code_verifier });
  return {
    token: () => tokens.access_token,
    async refresh() {
      tokens = await ask({ grant_type: 'refresh_token', refresh_token: tokens.refresh_token });
    },
  };
}

async function post(url, body) {
  const response = await fetch(url, { method: 'POST', body });
  if (!response.ok) {
    throw new Error(`${url.pathname} answered ${response.status}: ${await response.text()}`);
  }
  return response.json();
}

/** Opens a page and submits its form, as one browser would. Gives where it is sent, without going. */
function formSubmitter() {
  let cookie = '';
  async function visit(url, init) {
    const response = await fetch(url, { ...init, headers: { cookie }, redirect: 'manual' });
    cookie = response.headers.get('set-cookie')?.split(';')[0] ?? cookie;
    return response;
  }

  return async (url, fields) => {
    const [, form_token] = /name="form_token" value="([^"]+)"/.exec(
      await (await visit(url)).text(),
    );
    const pairs = Object.entries({ form_token, ...fields }).flatMap(([name, values]) =>
      [values].flat().map((value) => [name, value]),
    );
    const response = await visit(url, { method: 'POST', body: new URLSearchParams(pairs) });
    if (!response.headers.has('location')) {
      throw new Error(`A form was refused with ${response.status}`);
    }
    return new URL(response.headers.get('location'), url);
  };
}
