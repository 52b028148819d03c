import { expect, test } from 'vitest';
import { HOUR, MINUTE } from '../../src/pcp/time.ts';
import { listAccounts, startRecovery } from '../../src/people/accounts.ts';
import { addPasskey } from '../../src/people/passkeys.ts';
import { OWNER } from '../support/browser.js';
import { commandAt } from '../support/command.js';
import { emptyPlace, onEachDatabase } from '../support/places.js';
import { auditOf, startEnrolled, statusWith, Visitor } from './flow.js';

const RENEWED = { ...OWNER, password: 'other words this time', repeat: 'other words this time' };
const PASSKEY = { name: 'Key', host_name: 'localhost', public_key: 'AAAA', counter: 0 };

async function startWithTwoBrowsers(options) {
  const holdall = await startEnrolled(options);
  const other = new Visitor(holdall.origin);
  await other.signIn();
  await holdall.owner.get('/account');
  return { ...holdall, other };
}

const signInStatus = async ({ origin }, fields) =>
  (await new Visitor(origin).signIn(fields)).status;

async function succeeded(holdall) {
  const entries = await auditOf(holdall);
  return entries.filter(({ outcome }) => outcome === 'ok').map(({ action }) => action);
}

onEachDatabase('the account page', (database) => {
  test('a sign-in that was being checked does not outlive a change of password', async () => {
    const holdall = await startWithTwoBrowsers({ database });
    const { runner } = holdall.host;
    const run = runner.run.bind(runner);
    runner.run = async (caller, operation, input) => {
      if (operation.action === 'account.sign_in') {
        await holdall.owner.post('/account/password', RENEWED);
      }
      return run(caller, operation, input);
    };
    const late = new Visitor(holdall.origin);
    expect([(await late.signIn()).status, await late.isSignedIn()]).toEqual([400, false]);
  });

  test('a new password replaces the old, and ends other sign-ins and a recovery link', async () => {
    const holdall = await startWithTwoBrowsers({ database });
    const { owner, other } = holdall;
    const { path } = await holdall.asOwner(startRecovery);
    const change = (fields) => owner.post('/account/password', fields);
    expect((await change({ ...RENEWED, repeat: 'a slip' })).text).toContain('differ');
    expect((await change({ password: 'short', repeat: 'short' })).text).toContain(
      'must have at least',
    );
    expect((await change({ ...RENEWED, form_token: 'wrong' })).status).toBe(403);
    expect(await other.isSignedIn()).toBe(true);

    expect((await change(RENEWED)).status).toBe(303);
    expect([await owner.isSignedIn(), await other.isSignedIn()]).toEqual([true, false]);
    expect(await signInStatus(holdall, OWNER)).toBe(400);
    expect(await signInStatus(holdall, RENEWED)).toBe(303);
    expect((await other.get(path)).status).toBe(404);
    expect(await succeeded(holdall)).toEqual(
      expect.arrayContaining(['account.sign_in', 'account.change_password']),
    );
  });

  test('a recovery link works once, for an hour, and removes passkeys unless told not to', async () => {
    const holdall = await startEnrolled({ database });
    const newLink = async () => (await holdall.asOwner(startRecovery)).path;
    const passkeys = async () => (await holdall.asOwner(listAccounts)).accounts[0].passkeys;
    await holdall.asOwner(addPasskey, { ...PASSKEY, credential_id: 'AAAA' });
    const visitor = new Visitor(holdall.origin);

    const expired = await newLink();
    holdall.clock.advance(HOUR);
    expect((await visitor.get(expired)).status).toBe(404);
    const [replaced, link] = [await newLink(), await newLink()];
    expect((await visitor.get(replaced)).status).toBe(404);
    expect((await visitor.enrol(link, { password: 'short' })).status).toBe(400);
    expect(await holdall.owner.isSignedIn()).toBe(true);

    const twice = [1, 2].map(() => visitor.post(link, { ...RENEWED, keep_passkeys: 'on' }));
    expect((await Promise.all(twice)).map(({ status }) => status).sort()).toEqual([303, 404]);
    expect([await visitor.isSignedIn(), await holdall.owner.isSignedIn()]).toEqual([true, false]);
    expect(await signInStatus(holdall, OWNER)).toBe(400);
    expect(await passkeys()).toBe(1);

    await visitor.enrol(await newLink());
    expect(await passkeys()).toBe(0);
    expect(await succeeded(holdall)).toEqual(
      expect.arrayContaining(['account.start_recovery', 'account.recover']),
    );
  });
});

test('without a recent sign-in, the page shows and changes nothing', async () => {
  const holdall = await startWithTwoBrowsers();
  const { id } = await holdall.asOwner(addPasskey, { ...PASSKEY, credential_id: 'AAAA' });
  const stranger = new Visitor(holdall.origin);
  holdall.clock.advance(10 * MINUTE);

  for (const visitor of [holdall.owner, stranger]) {
    expect((await visitor.get('/account')).text).toContain('needs a recent sign-in');
    for (const path of [
      'password',
      'sign-out',
      'passkeys',
      'passkeys/options',
      'passkeys/remove',
    ]) {
      const page = await visitor.post(`/account/${path}`, { ...RENEWED, id });
      expect(page.text, path).toContain('Nothing was changed. Your account page needs');
    }
  }
  const { accounts } = await holdall.asOwner(listAccounts);
  expect(accounts).toMatchObject([{ passkeys: 1, sign_ins: 2 }]);

  await holdall.owner.post('/sign-in', OWNER);
  const page = await holdall.owner.get('/account');
  expect(page.text).toContain('Passkeys need a host name');
  expect(page.text).not.toContain('<script');
  expect(page.headers.get('cache-control')).toBe('no-store');
});

test('signing out everywhere ends every sign-in, and no grant', async () => {
  const holdall = await startWithTwoBrowsers();
  const token = await holdall.newToken();
  await holdall.owner.post('/account/sign-out', {});
  expect([await holdall.owner.isSignedIn(), await holdall.other.isSignedIn()]).toEqual([
    false,
    false,
  ]);
  expect(await statusWith(holdall.url, token)).toBe(200);
  expect(await succeeded(holdall)).toContain('account.sign_out_everywhere');
});

test('the command line lists, signs out and recovers', async () => {
  const { place, origin, owner } = await startEnrolled();
  const { ok, json } = commandAt(place);
  expect((await json('account', 'list')).accounts).toMatchObject([{ name: 'Owner', sign_ins: 1 }]);
  await ok('account', 'sign-out');
  expect(await owner.isSignedIn()).toBe(false);

  const link = await ok('account', 'recover', '--port', new URL(origin).port);
  expect((await owner.enrol(link.trim(), RENEWED)).status).toBe(303);
  expect(await signInStatus({ origin }, RENEWED)).toBe(303);
  expect(await commandAt(await emptyPlace()).fails('account', 'recover')).toContain(
    'no account yet',
  );
});
