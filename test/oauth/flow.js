// Drives the pages and endpoints with plain requests. No redirect is ever followed.
import { createHash, randomBytes } from 'node:crypto';
import { expect } from 'vitest';
import { listGrants } from '../../src/people/grants.ts';
import { enrolmentLink } from '../../src/web/enrolment-link.ts';
import { OWNER } from '../support/browser.js';
import { startHoldall } from '../support/holdall.js';
import { postMcp } from '../support/mcp-client.js';

export const CALLBACK = 'https://assistant.example/callback';
export const LOOPBACK_CALLBACK = 'http://localhost/callback';

/** Leaves out what is undefined, and repeats a name for each member of a list. */
export function encode(fields) {
  const pairs = Object.entries(fields).flatMap(([name, value]) =>
    [value ?? []].flat().map((member) => [name, member]),
  );
  return new URLSearchParams(pairs);
}

/** Keeps one cookie and the last page's form token, as a browser tab would. */
export class Visitor {
  cookie = '';

  constructor(origin) {
    this.origin = origin;
  }

  async get(path, init = {}) {
    const headers = { cookie: this.cookie, ...init.headers };
    const response = await fetch(new URL(path, this.origin), {
      ...init,
      headers,
      redirect: 'manual',
    });
    const text = await response.text();
    this.cookie = response.headers.get('set-cookie')?.split(';')[0] ?? this.cookie;
    this.formToken = /name="form_token" value="([^"]+)"/.exec(text)?.[1] ?? this.formToken;
    const location = response.headers.get('location');
    const sent = location && Object.fromEntries(new URL(location, this.origin).searchParams);
    return { status: response.status, headers: response.headers, text, location, sent };
  }

  post(path, fields, headers = {}) {
    const body = encode({ form_token: this.formToken, ...fields });
    return this.get(path, { method: 'POST', body, headers });
  }

  async enrol(link, account = OWNER) {
    await this.get(link);
    return this.post(link, { repeat: account.password, ...account });
  }

  async signIn(fields = OWNER) {
    await this.get('/');
    return this.post('/sign-in', fields);
  }

  async isSignedIn() {
    return (await this.get('/')).text.includes('Signed in as');
  }
}

export function checkboxes(page, { ticked }) {
  return [...page.text.matchAll(/name="scope" value="([^"]+)"( checked)?/g)]
    .filter((match) => Boolean(match[2]) === ticked)
    .map((match) => match[1]);
}

/** What a browser would post for the consent screen's other fields, if left as they are. */
export function settingsOn({ text }) {
  return {
    holdall_connection: /name="holdall_connection" value="([^"]+)"/.exec(text)?.[1],
    refresh_grace: /name="refresh_grace" checked/.test(text) ? 'on' : undefined,
    needs_review: /name="needs_review" checked/.test(text) ? 'on' : undefined,
    buckets: /name="buckets" value="(\w+)" checked/.exec(text)?.[1],
    ...Object.fromEntries(
      [...text.matchAll(/<select name="([^"]+)">(.*?)<\/select>/g)].map(([, name, options]) => [
        name,
        /<option value="([^"]+)" selected/.exec(options)?.[1],
      ]),
    ),
  };
}

export async function postJson(url, init) {
  const response = await fetch(url, { method: 'POST', redirect: 'manual', ...init });
  return { status: response.status, headers: response.headers, body: await response.json() };
}

export function register({ origin }, metadata = {}) {
  const body = JSON.stringify({ client_name: 'Assistant', redirect_uris: [CALLBACK], ...metadata });
  return postJson(`${origin}/oauth/register`, { body });
}

export async function grantsOf(holdall) {
  return (await holdall.asOwner(listGrants, { include_ended: true })).grants;
}

/** The access log, oldest first. */
export async function auditOf(holdall) {
  const { call } = await holdall.connect(['audit:read']);
  return (await call('audit_list', { limit: 100 })).entries.reverse();
}

export async function statusWith(url, token) {
  return (await postMcp(url, token, { method: 'tools/list' })).status;
}

export function expectRefusal(response, error, status = 400) {
  expect({ status: response.status, error: response.body.error }).toEqual({ status, error });
}

/** A Holdall whose owner has enrolled, and is signed in as `owner`. */
export async function startEnrolled(options) {
  const holdall = await startHoldall(options);
  const owner = new Visitor(holdall.origin);
  const link = await enrolmentLink(holdall.host, holdall.origin);
  expect((await owner.enrol(link)).status).toBe(303);
  return { ...holdall, owner, link };
}

/** Registers a client, and gives its steps. */
export async function newClient(holdall, metadata) {
  return stepsOf(holdall, (await register(holdall, metadata)).body);
}

/** A client's steps. Each takes parameters that replace the usual ones. */
export function stepsOf(holdall, registration) {
  const { client_id } = registration;
  const verifier = randomBytes(32).toString('base64url');

  function authorizePath(parameters) {
    const query = encode({
      response_type: 'code',
      client_id,
      redirect_uri: registration.redirect_uris[0],
      code_challenge: createHash('sha256').update(verifier).digest('base64url'),
      code_challenge_method: 'S256',
      state: 'the state',
      resource: holdall.url,
      ...parameters,
    });
    return `/oauth/authorize?${query}`;
  }

  const ask = (parameters) => holdall.owner.get(authorizePath(parameters));

  /** Presses Allow, with what is ticked on the page unless `scope` lists other boxes. */
  async function allow(parameters, scope) {
    const page = await ask(parameters);
    expect(page.status).toBe(200);
    const fields = {
      decision: 'allow',
      scope: scope ?? checkboxes(page, { ticked: true }),
      ...settingsOn(page),
    };
    return holdall.owner.post(authorizePath(parameters), fields);
  }

  function send(endpoint, fields, { origin = holdall.origin, headers } = {}) {
    const body = encode({ client_id, ...fields });
    return postJson(`${origin}/oauth/${endpoint}`, { body, headers });
  }

  function redeem(code, fields, options) {
    const usual = { grant_type: 'authorization_code', code, code_verifier: verifier };
    return send('token', { ...usual, ...fields }, options);
  }

  function refresh({ refresh_token }, fields, options) {
    return send('token', { grant_type: 'refresh_token', refresh_token, ...fields }, options);
  }

  const code = async (parameters, scope) => (await allow(parameters, scope)).sent.code;

  async function connect(parameters, scope) {
    const { status, body } = await redeem(await code(parameters, scope));
    expect(status).toBe(200);
    return body;
  }

  return { ...registration, authorizePath, ask, allow, code, send, redeem, refresh, connect };
}

/** An enrolled Holdall with one registered client. */
export async function startWithClient(options, metadata) {
  const holdall = await startEnrolled(options);
  return { holdall, client: await newClient(holdall, metadata) };
}
