import { describe, expect, it } from 'vitest';
import { lockContext } from '../../src/custody/lock.ts';
import { finishRotation } from '../../src/custody/rotate.ts';
import { listKeys } from '../../src/custody/slots.ts';
import { writePage } from '../../src/memory/write-page.ts';
import { listAudit } from '../../src/people/audit.ts';
import { inviteMember } from '../../src/people/invitations.ts';
import { removeMember } from '../../src/people/members.ts';
import { startEnrolled, Visitor } from '../oauth/flow.js';
import { addAuthenticator, openBrowser, press, signIn } from '../support/browser.js';
import { commandAt, connectOverStdio, runCommand } from '../support/command.js';
import { convert, ownerOf, SECRETS } from '../support/custody.js';
import { EVERY_SCOPE, startHoldall } from '../support/holdall.js';
import { chromiumPath } from '../support/parts.js';
import { emptyPlace } from '../support/places.js';
import { queryDirectly } from '../support/stored-data.js';
import { addContext } from '../support/team.js';
import { keysOpenedBy, lingers } from './thief.js';

const ANA = { name: 'Ana', password: 'another four plain words' };

const statusOfPages = async (visitor, handle = 'me') =>
  (await visitor.get(`/api/contexts/${handle}/pages`)).status;

async function setUp(visitor, path, passphrase, fields = { saved: 'on' }) {
  const [, recovery_key] = /name="recovery_key" value="([^"]+)"/.exec(
    (await visitor.get(path)).text,
  );
  const answer = await visitor.post(path, {
    passphrase,
    repeat: passphrase,
    recovery_key,
    ...fields,
  });
  return { ...answer, recovery_key };
}

it('converts in the browser, unlocks for one sign-in, and replaces both secrets', async () => {
  const holdall = await startEnrolled();
  const { owner, place } = holdall;
  expect((await setUp(owner, '/c/me/keys/setup', SECRETS.passphrase, {})).text).toContain('tick');
  const first = await setUp(owner, '/c/me/keys/setup', SECRETS.passphrase);
  expect([first.status, await statusOfPages(owner)]).toEqual([303, 200]);

  const other = new Visitor(holdall.origin);
  await other.signIn();
  expect(await statusOfPages(other)).toBe(423);
  await other.get('/c/me/unlock');
  const unlock = async (secret) => (await other.post('/c/me/unlock', { secret })).status;
  expect(await unlock(first.recovery_key.toLowerCase().replaceAll('0', 'o'))).toBe(303);
  expect(await statusOfPages(other)).toBe(200);

  await setUp(owner, '/c/me/keys/setup', 'a whole new passphrase');
  expect([await statusOfPages(owner), await statusOfPages(other)]).toEqual([200, 423]);
  expect([await unlock(SECRETS.passphrase), await unlock(first.recovery_key)]).toEqual([400, 400]);
  expect(await unlock('a whole new passphrase')).toBe(303);

  const cookie = other.cookie.split('=')[1];
  expect(await keysOpenedBy(place, cookie)).toContain('content');
  await other.post('/sign-out');
  expect(await keysOpenedBy(place, cookie)).toEqual([]);
  const { entries } = await holdall.asOwner(listAudit, { category: 'key' });
  const outcomes = entries.filter(({ action }) => action === 'key.unlock');
  expect(outcomes.filter(({ outcome }) => outcome === 'locked')).toHaveLength(2);
});

it('tells a wrong passphrase from a damaged slot, which the recovery key gets past', async () => {
  const holdall = await startEnrolled();
  await convert(holdall);
  await holdall.owner.get('/c/me/unlock');
  const unlock = (secret) => holdall.owner.post('/c/me/unlock', { secret });
  expect((await unlock('not the passphrase')).text).toContain('not your passphrase');

  await queryDirectly(
    holdall.place,
    `UPDATE key_slots SET stretching = replace(stretching, '"salt":"', '"salt":"A')`,
  );
  expect((await unlock(SECRETS.passphrase)).text).toMatch(/is damaged .*use your recovery key/);
  expect((await unlock(SECRETS.recovery_key)).status).toBe(303);
});

it("takes no assistant's token in place of a person's secret", async () => {
  const holdall = await startEnrolled();
  const { owner } = holdall;
  await convert(holdall);
  const token = await holdall.newToken(EVERY_SCOPE);
  await holdall.asOwner(lockContext);

  await owner.get('/c/me/unlock');
  const credential = JSON.stringify({ id: 'any', secret: token });
  const asPasskey = await owner.post('/c/me/unlock/passkey', { credential });
  const asInvitation = await owner.get(`/c/me/keys/setup?key=${token}`);
  expect([asPasskey.status, asInvitation.status, await statusOfPages(owner)]).toEqual([
    400, 404, 423,
  ]);
});

it('leaves no copy for a link that a later one has replaced', async () => {
  const holdall = await startEnrolled();
  const team = await addContext(holdall);
  await convert(team);
  await team.add('ana', 'editor');
  await team.asOwner(inviteMember, { id: 'ana' });
  const query = "SELECT wrapped FROM key_slots WHERE kind = 'invitation'";
  const [{ wrapped }] = await queryDirectly(holdall.place, query);
  expect(await lingers(holdall.place, [wrapped])).toBe(true);

  await team.asOwner(inviteMember, { id: 'ana' });

  expect(await lingers(holdall.place, [wrapped])).toBe(false);
});

it('gives a member the keys by a link for them alone, and takes them at removal', async () => {
  const holdall = await startEnrolled();
  const team = await addContext(holdall);
  await convert(team);
  await team.asOwner(writePage, { path: 'plan', body: 'Ship', frontmatter: { title: 'Plan' } });
  await team.add('ana', 'editor');
  const ana = new Visitor(holdall.origin);
  const { location } = await ana.enrol((await team.asOwner(inviteMember, { id: 'ana' })).path, ANA);
  expect([await statusOfPages(ana, 'team'), (await holdall.owner.get(location)).status]).toEqual([
    423, 404,
  ]);

  const { recovery_key } = await setUp(ana, location, 'her very own passphrase');
  expect([await statusOfPages(ana, 'team'), (await ana.get(location)).status]).toEqual([200, 404]);
  await holdall.owner.get('/c/team/unlock');
  expect((await holdall.owner.post('/c/team/unlock', { secret: recovery_key })).status).toBe(400);
  expect((await team.asOwner(inviteMember, { id: 'ana' })).path).toContain('/c/team/keys/setup?');

  await team.asOwner(removeMember, { id: 'ana' });
  const { slots, rotation_unfinished } = await team.asOwner(listKeys);
  expect([slots.map(({ principal }) => principal), rotation_unfinished]).toEqual([
    ['human:owner', 'human:owner'],
    true,
  ]);
  expect((await team.asOwner(finishRotation)).resealed).toBe(1);
});

it('is made, used and unlocked by command, and served over stdio only with a token', async () => {
  const bare = await emptyPlace();
  const place = { ...bare, HOLDALL_PASSPHRASE: SECRETS.passphrase };
  const { ok } = commandAt(place);
  const made = await runCommand(place, ['context', 'create', 'safe', '--custody', 'user', '--yes']);
  const there = ['--context', 'safe'];
  const token = await ok('token', 'create', 'notes', ...there);

  const { call } = await connectOverStdio({ ...bare, HOLDALL_TOKEN: token.trim() });
  await call('memory_write', { path: 'tea', body: 'Likes oolong', frontmatter: { title: 'Tea' } });
  const byRecoveryKey = commandAt({ ...bare, HOLDALL_PASSPHRASE: made.stdout });
  expect(await byRecoveryKey.ok('search', 'oolong', ...there)).toContain('tea');
  expect(await commandAt(bare).fails('search', 'oolong', ...there)).toContain('HOLDALL_PASSPHRASE');
  expect(await commandAt(bare).fails('stdio', ...there)).toContain('HOLDALL_TOKEN');
  await commandAt(bare).ok('token', 'revoke', 'notes', ...there);
});

describe.skipIf(!chromiumPath)('in Chromium', () => {
  it("unlocks with a passkey's PRF, until the passkey is removed", async () => {
    const holdall = await startEnrolled();
    await convert(holdall);
    const site = holdall.origin.replace('127.0.0.1', 'localhost');
    const page = await openBrowser();
    await addAuthenticator(page, { hasPrf: true });
    await page.goto(`${site}/account`);
    await signIn(page);
    await press(page, 'Add a passkey');
    await page.goto(`${site}/c/me/keys/passkey?next=/account`);
    await page.getByLabel('Passphrase or recovery key').fill(SECRETS.passphrase);
    await press(page, 'Unlock');
    await press(page, 'Choose a passkey');

    await page.context().clearCookies();
    await page.goto(`${site}/c/me/unlock?next=/account`);
    await press(page, 'Use a passkey');
    const status = async () => (await page.request.get(`${site}/api/contexts/me/pages`)).status();
    expect(await status()).toBe(423);
    await press(page, 'Unlock with a passkey');
    expect(await status()).toBe(200);

    const kinds = async () => (await holdall.asOwner(listKeys)).slots.map(({ kind }) => kind);
    expect(await kinds()).toContain('passkey');
    await press(page, /^Remove/);
    expect(await kinds()).not.toContain('passkey');
  });
});

it('gives two contexts different keys, though one secret opens both', async () => {
  const holdall = await startHoldall({ custody: 'user' });
  const team = await addContext(holdall, { custody: 'user' });
  const slots = await queryDirectly(holdall.place, 'SELECT public_key FROM key_slots');
  expect(slots[0].public_key).not.toEqual(slots[1].public_key);

  const [mine, ours] = await Promise.all(
    [holdall.host.firstContextId, team.id].map(async (id) =>
      (await ownerOf(holdall.host, id)).keys.all(),
    ),
  );
  expect(new Set([...mine, ...ours].map(({ material }) => material.toString('hex'))).size).toBe(8);
});
