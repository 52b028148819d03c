import { expect, test } from 'vitest';
import { OWNER } from '../support/browser.js';
import { newClient, register, startEnrolled, startWithClient, Visitor } from './flow.js';

const LIMITED = { settings: { HOLDALL_RATE_LIMIT: 'on', HOLDALL_TRUSTED_PROXIES: 'loopback' } };

/** Only a header: every request still comes from this machine. */
const from = (address) => ({ headers: { 'x-forwarded-for': address } });

async function countLimited(times, request) {
  const responses = await Promise.all(Array.from({ length: times }, request));
  const limited = responses.filter(({ status }) => status === 429);
  expect(limited.every(({ headers }) => Number(headers.get('retry-after')) > 0)).toBe(true);
  return limited.length;
}

test('a stranger who sends a public client’s id does not lock it out', async () => {
  const { holdall, client } = await startWithClient(LIMITED);
  const stranger = from('192.0.2.1');
  expect(await countLimited(121, () => client.redeem('x', {}, stranger))).toBe(1);
  const authorize = () => fetch(holdall.origin + client.authorizePath(), stranger);
  expect(await countLimited(61, authorize)).toBe(1);
  await client.connect();
});

test('a confidential client has one share, wherever it calls from', async () => {
  const metadata = { token_endpoint_auth_method: 'client_secret_post' };
  const { client } = await startWithClient(LIMITED, metadata);
  const { client_secret } = client;
  const redeem = (_, i) => client.redeem('x', { client_secret }, from(`192.0.2.${i}`));
  expect(await countLimited(121, redeem)).toBe(1);
});

test('an account has one share of consent screens, whichever client asks', async () => {
  const { holdall, client } = await startWithClient(LIMITED);
  const clients = [client, await newClient(holdall)];
  expect(await countLimited(61, (_, i) => clients[i % 2].ask())).toBe(1);
  expect(await countLimited(59, () => register(holdall))).toBe(1);
});

test('a stranger who guesses at a name does not lock its owner out', async () => {
  const { origin } = await startEnrolled(LIMITED);
  const stranger = new Visitor(origin);
  await stranger.get('/');
  const guess = { ...OWNER, password: 'not the password' };
  const { headers } = from('192.0.2.1');
  expect(await countLimited(11, () => stranger.post('/sign-in', guess, headers))).toBe(1);
  expect((await new Visitor(origin).signIn()).status).toBe(303);
});
