import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Decrypter } from 'age-encryption';
import { expect, it, onTestFinished, vi } from 'vitest';
import { lockContext, unlockContext } from '../../src/custody/lock.ts';
import { beginRotation, finishRotation } from '../../src/custody/rotate.ts';
import { listKeys } from '../../src/custody/slots.ts';
import { sweepContexts } from '../../src/host/retention.ts';
import { ageIdentityOf } from '../../src/keys/age-identity.ts';
import { newRecoveryKey } from '../../src/keys/recovery-key.ts';
import { writePage } from '../../src/memory/write-page.ts';
import { MINUTE } from '../../src/pcp/time.ts';
import { listGrants, revokeGrant } from '../../src/people/grants.ts';
import { bearer, scriptAt } from '../api/client.js';
import { checkedArchive } from '../portability/archives.js';
import { commandAt, runCommand } from '../support/command.js';
import { openHeld, SECRETS } from '../support/custody.js';
import { EVERY_SCOPE, startHoldall } from '../support/holdall.js';
import { onEachDatabase, tempFolder } from '../support/places.js';
import { queryDirectly } from '../support/stored-data.js';
import { addContext } from '../support/team.js';
import { keysOpenedBy, lingers } from './thief.js';

const PAGE = { path: 'trees', body: 'Zqxjkvw larch.', frontmatter: { title: 'Trees' } };

const statusAt = async (url) => (await fetch(url)).status;
const bytesAt = async (url, headers) =>
  Buffer.from(await (await fetch(url, { headers })).arrayBuffer());

async function startWithLink(database) {
  const holdall = await startHoldall({ database, custody: 'user' });
  await holdall.asOwner(writePage, PAGE);
  const client = await holdall.connect([...EVERY_SCOPE, 'export:read']);
  const made = await client.call('export_create');
  const secret = new URL(made.download_url).searchParams.get('key').split('.')[3];
  return { ...holdall, made, link: made.download_url, secret };
}

it('derives the same age key from a recovery key for ever, however it is typed', () => {
  const identity = 'AGE-SECRET-KEY-1TWFHLK0JNA6X642DDFZ55YMRGJ0L50NPAPKWKAMT6SJ5HTVKZESSNE73VG';
  expect(ageIdentityOf(SECRETS.recovery_key)).toBe(identity);
  expect(ageIdentityOf(SECRETS.recovery_key.toLowerCase().replaceAll('-', ' '))).toBe(identity);
});

onEachDatabase("an export's link under user custody", (database) => {
  it('lasts through a rotation, waits out a lock, and loses its keys with the grant', async () => {
    const { asOwner, place, made, link, secret } = await startWithLink(database);
    expect(made).toMatchObject({ name: expect.stringMatching(/\.zip\.age$/) });
    expect(made.notes.join()).toContain('recovery key');
    await asOwner(beginRotation);
    await asOwner(finishRotation);
    expect((await checkedArchive(await openHeld(await bytesAt(link)))).pages).toEqual(['trees']);
    expect(await keysOpenedBy(place, secret)).toEqual(['content', 'digest']);
    expect(await lingers(place, [secret])).toBe(false);

    await asOwner(lockContext);
    expect(await statusAt(link)).toBe(423);
    expect(await statusAt(link.replace(secret, 'guess'))).toBe(404);
    await asOwner(unlockContext);
    expect(await statusAt(link)).toBe(200);

    await asOwner(revokeGrant, { id: (await asOwner(listGrants)).grants[0].id });
    expect(await statusAt(link)).toBe(404);
    expect(await keysOpenedBy(place, secret)).toEqual([]);
  });

  it('loses its keys when it ends', async () => {
    const { host, clock, place, link, secret } = await startWithLink(database);
    clock.advance(15 * MINUTE);
    expect(await statusAt(link)).toBe(404);
    await sweepContexts(host);
    expect(await keysOpenedBy(place, secret)).toEqual([]);
  });
});

it('restores a held export elsewhere by the recovery key, and the keys follow the new id', async () => {
  const source = await startHoldall();
  const team = await addContext(source, { organization: 'Acme', custody: 'user' });
  await team.add('ana', 'editor', { admin: true });
  await team.asOwner(writePage, PAGE);
  const script = await scriptAt(source, 'team', team);
  const { id } = await script.ok('POST /exports', {});
  const address = `${source.origin}/api/contexts/team/exports/${id}/archive`;
  const bytes = await bytesAt(address, bearer(script.token));
  const file = join(tempFolder(), 'team.pcp.zip.age');
  writeFileSync(file, bytes);

  const { place, asOwner } = await startHoldall({ custody: 'user' });
  const stranger = commandAt({ ...place, HOLDALL_ARCHIVE_PASSPHRASE: newRecoveryKey() });
  expect(await stranger.fails('verify', file)).toContain('does not open');
  const { ok } = commandAt(place);
  await ok('restore', file, '--as', 'human:ana', '--yes');
  expect(await ok('show', 'trees')).toContain('larch');
  expect((await asOwner(listKeys)).slots).toMatchObject([{ principal: 'human:ana' }]);

  const age = new Decrypter();
  age.addIdentity((await ok('keys', 'age-identity')).trim());
  expect((await checkedArchive(await age.decrypt(bytes))).pages).toEqual(['trees']);
});

it('imports an upload that a recovery key opens, and leaves no plaintext', async () => {
  const archive = await bytesAt((await startWithLink()).link);
  const holdall = await startHoldall({ custody: 'user' });
  const temporary = tempFolder();
  vi.stubEnv('TMPDIR', temporary);
  onTestFinished(() => vi.unstubAllEnvs());
  const response = await fetch(`${holdall.origin}/api/contexts/me/imports?name=me.zip.age`, {
    method: 'POST',
    headers: {
      ...bearer((await scriptAt(holdall)).token),
      'content-type': 'application/octet-stream',
      'archive-passphrase': SECRETS.recovery_key,
    },
    body: archive,
  });
  expect(await response.json()).toMatchObject({ report: { counts: { created: 1 } } });
  expect(readdirSync(temporary)).toEqual([]);
  expect(await lingers(holdall.place, ['Zqxjkvw', 'trees', SECRETS.recovery_key])).toBe(false);
});

it('sweeps expired pages without the keys, also while locked', async () => {
  const { host, clock, place, asOwner } = await startHoldall({ custody: 'user' });
  const expires = new Date(clock() + MINUTE).toISOString();
  await asOwner(writePage, { ...PAGE, frontmatter: { title: 'Trees', expires } });
  await asOwner(lockContext);
  clock.advance(2 * MINUTE);
  await sweepContexts(host);
  expect(await queryDirectly(place, 'SELECT key FROM pages WHERE sealed IS NOT NULL')).toEqual([]);
});

it('says that the host holds the keys of what replaces the first context', async () => {
  const { place } = await startHoldall({ custody: 'user' });
  const { stderr } = await runCommand(place, ['erase', 'context', '--yes']);
  expect(stderr).toContain('holdall keys convert');
});
