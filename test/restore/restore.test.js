import { gzipSync } from 'node:zlib';
import { Encrypter, generateIdentity, identityToRecipient } from 'age-encryption';
import { expect, it } from 'vitest';
import { purgePage } from '../../src/memory/delete-page.ts';
import { writePage } from '../../src/memory/write-page.ts';
import { enrol } from '../../src/people/enrolment.ts';
import { addMember, listMembers } from '../../src/people/members.ts';
import { createErasure } from '../../src/portability/erasure/operations.ts';
import { planRestore } from '../../src/portability/restore/plan.ts';
import { restoreFrom } from '../../src/portability/restore/restore.ts';
import { updateProfile } from '../../src/profile/update-profile.ts';
import { searchMemory } from '../../src/search/find-pages.ts';
import { enrolmentLink } from '../../src/web/enrolment-link.ts';
import { statusWith } from '../oauth/flow.js';
import { pathsOf } from '../search/search-support.js';
import { runCommand } from '../support/command.js';
import { startHoldall } from '../support/holdall.js';
import { emptyPlace, onEachDatabase } from '../support/places.js';
import { queryDirectly, storedBytes } from '../support/stored-data.js';
import { addContext } from '../support/team.js';
import {
  AT,
  asFile,
  asFolder,
  descriptor,
  exported,
  foreignArchive,
  page,
  restore,
  tarOf,
  withArchive,
} from './archives.js';

const namesIn = (files, folder) => Object.keys(files).filter((name) => name.startsWith(folder));

/** Enough pages and log entries for several transactions. */
function longArchive(pages = 20) {
  const numbers = Array.from({ length: 250 }, (_, n) => n);
  const entry = (n) => ({
    id: `theirs-${n}`,
    at: AT,
    channel: 'mcp',
    action: 'read',
    categories: [],
    outcome: 'ok',
  });
  const files = {
    ...Object.fromEntries(
      numbers.slice(0, pages).map((n) => [`memory/p${n}.md`, page('Quinces', `id: p${n}\n`)]),
    ),
    'audit/log.jsonl': numbers.map((n) => JSON.stringify(entry(n))).join('\n'),
  };
  return asFolder(
    foreignArchive(files, (manifest) => {
      manifest.audit.entries = numbers.length;
    }),
  );
}

/** Runs `meanwhile` when the pages and the log are staged, as the last file is being read. */
function restoreWithPause(holdall, meanwhile, pages = undefined) {
  return withArchive(longArchive(pages), {}, async (archive) => {
    const file = archive.file('context.json');
    const content = await file.read();
    file.plaintext = async function* () {
      await meanwhile();
      yield content;
    };
    return holdall.asOwner(restoreFrom(await planRestore(archive)));
  });
}

async function rowsIn({ place }, from) {
  return Number((await queryDirectly(place, `SELECT count(*) AS n FROM ${from}`))[0].n);
}

onEachDatabase('a restore', (database) => {
  it('shows nothing until it shows everything, to a client that was connected before', async () => {
    const holdall = await startHoldall({ database });
    const client = await holdall.connect();
    const found = async () => (await client.call('memory_search', { query: 'quinces' })).results;
    await restoreWithPause(holdall, async () => {
      expect(await rowsIn(holdall, 'pages')).toBe(21);
      expect(await rowsIn(holdall, 'audit_entries')).toBeGreaterThan(100);
      expect(await found()).toEqual([]);
      await expect(client.call('memory_read', { path: 'p1' })).rejects.toThrow(/not_found/);
      const files = await exported(holdall);
      expect(namesIn(files, 'memory/')).toEqual([]);
      expect(String(files['audit/log.jsonl'])).not.toContain('theirs-');
    });
    expect(await found()).toHaveLength(10);
    await client.call('memory_write', { path: 'p1', body: 'Changed' });
    const files = await exported(holdall);
    expect(String(files['history/p1/1.md'])).toBe(page('Quinces', 'id: p1\n'));
    expect(String(files['context.json']) + files['audit/log.jsonl']).not.toContain('human:owner');
    expect((await storedBytes(holdall.place)).includes('Quinces')).toBe(false);
  });

  it('leaves nothing when it fails part way, and can be run again', async () => {
    const holdall = await startHoldall({ database });
    const failing = restoreWithPause(
      holdall,
      () => Promise.reject(new Error('The disk is gone')),
      210,
    );
    await expect(failing).rejects.toMatchObject({ code: 'internal' });
    for (const from of ['pages', 'files', 'audit_entries WHERE staging IS NOT NULL']) {
      expect(await rowsIn(holdall, from), from).toBe(0);
    }
    expect((await restore(holdall, longArchive())).counts).toEqual({ created: 21 });
  });

  it('gives way to a write', async () => {
    const holdall = await startHoldall({ database });
    const write = () => holdall.asOwner(writePage, { path: 'p1', body: 'Mine' });
    await expect(restoreWithPause(holdall, write)).rejects.toMatchObject({ code: 'conflict' });
    expect(await rowsIn(holdall, 'pages')).toBe(1);
    expect(await rowsIn(holdall, "audit_entries WHERE entry LIKE '%theirs-%'")).toBe(0);
    expect(namesIn(await exported(holdall), 'memory/')).toEqual(['memory/p1.md']);
  });

  it('leaves no trace in an index that was loaded while it ran, if it gives way', async () => {
    const holdall = await startHoldall({ database });
    const found = async (query) => pathsOf(await holdall.asOwner(searchMemory, { query }));
    const meanwhile = async () => {
      await holdall.host.search.drain();
      await holdall.asOwner(writePage, { path: 'mine', body: 'Medlars' });
    };
    await expect(restoreWithPause(holdall, meanwhile, 70)).rejects.toMatchObject({
      code: 'conflict',
    });
    expect([await found('medlars'), await found('quinces')]).toEqual([['mine'], []]);
    expect(await rowsIn(holdall, 'index_segments')).toBe(0);
  });

  it('does not bring back what was erased here, nor log anything twice', async () => {
    const holdall = await startHoldall({ database });
    const run = holdall.asOwner;
    await run(writePage, { path: 'secret', body: 'The zqxjkvw affair' });
    await run(writePage, { path: 'mixed', body: 'Once zqxjkvw', frontmatter: { title: 'M' } });
    await run(writePage, { path: 'mixed', body: 'Harmless' });
    const before = asFolder(await exported(holdall));
    await run(createErasure, { subject: 'zqxjkvw' });
    await run(purgePage, { path: 'mixed' });

    expect((await restore(holdall, before)).counts).toEqual({ created: 1, skipped_erased: 1 });
    const after = await exported(holdall);
    expect(Object.values(after).join()).not.toContain('zqxjkvw');
    const lines = String(after['audit/log.jsonl']).split('\n');
    expect(new Set(lines).size).toBe(lines.length);
  });

  it("makes the operator an organization's admin, and nobody else, even before they enrol", async () => {
    const holdall = await startHoldall({ database });
    const { host } = holdall;
    const link = new URL(await enrolmentLink(host, holdall.origin));
    const person = (id, roles) => ({ id, status: 'active', roles });
    const principals = [
      person('org:acme'),
      person('human:ann', ['admin']),
      person('human:zoe', ['admin']),
      person('human:owner'),
    ];
    const archive = asFolder(
      foreignArchive({
        'context.json': descriptor({ kind: 'team', controller: 'org:acme', principals }),
      }),
    );
    await expect(restore(holdall, archive, { as: 'human:owner' })).rejects.toThrow(
      /human:ann, human:zoe/,
    );
    await restore(holdall, archive, { as: 'human:zoe' });

    const key = link.searchParams.get('key');
    const account = await holdall.asOwner(enrol, {
      key,
      name: 'zoe',
      password: 'a long enough password',
    });
    expect(await host.store.host.accounts.operatorId()).toBe(account.id);
    const bound = await queryDirectly(
      holdall.place,
      'SELECT id FROM principals WHERE account_id IS NOT NULL',
    );
    expect(bound).toEqual([{ id: 'human:zoe' }]);
    expect(await enrolmentLink(host, holdall.origin)).toBeUndefined();
    await holdall.asOwner(listMembers);
  });
});

it.for([
  ['a profile', 0, ({ asOwner }) => asOwner(updateProfile, { patch: { name: 'Ada' } })],
  ['an erasure', 0, ({ asOwner }) => asOwner(createErasure, { subject: 'quinces' })],
  [
    'the loss of a staged page',
    0,
    ({ place }) => queryDirectly(place, 'DELETE FROM pages WHERE key = 3'),
  ],
  ['another restore', 1, (holdall) => restore(holdall, asFolder(foreignArchive()))],
])('lets a restore give way to %s', async ([, pages, act]) => {
  const holdall = await startHoldall();
  await expect(restoreWithPause(holdall, () => act(holdall))).rejects.toMatchObject({
    code: 'conflict',
  });
  expect(await rowsIn(holdall, 'pages')).toBe(pages);
  expect(await rowsIn(holdall, "audit_entries WHERE entry LIKE '%theirs-%'")).toBe(0);
  expect(namesIn(await exported(holdall), 'memory/')).toHaveLength(pages);
});

it('refuses a context that is not empty, and anybody but its controller', async () => {
  const holdall = await startHoldall();
  const archive = asFolder(foreignArchive());
  await holdall.asOwner(writePage, { path: 'mine', body: 'Mine' });
  await expect(restore(holdall, archive)).rejects.toThrow(/has pages/);
  const team = await addContext(holdall);
  await team.asOwner(addMember, { id: 'human:ines', role: 'editor' });
  await expect(restore(team, archive)).rejects.toThrow(/has other members/);
  const member = { asOwner: (...call) => team.as('human:ines', ...call) };
  await expect(restore(member, archive)).rejects.toMatchObject({ code: 'forbidden' });
});

it('verifies and restores an encrypted tar.gz by command, after a dry run', async () => {
  const identity = await generateIdentity();
  const encrypter = new Encrypter();
  encrypter.addRecipient(await identityToRecipient(identity));
  const files = foreignArchive({}, ({ context }) => {
    context.encryption = { key_custody: 'device', readable_by: ['principals'] };
  });
  const tar = await tarOf({ ...files, 'manifest.signature.json': '{}' });
  const file = asFile(await encrypter.encrypt(gzipSync(tar)));
  const place = await emptyPlace();
  const run = (...args) => runCommand(place, [...args, file, '--identity', asFile(identity)]);

  expect(await run('verify')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('signature.json was passed over'),
  });
  const locked = await runCommand(place, ['restore', file, '--json']);
  expect(locked.code).toBe(1);
  expect(JSON.parse(locked.stdout)).toMatchObject({ mode: 'restore', status: 'rejected' });

  const dry = await run('restore', '--dry-run');
  expect(dry.stdout).toBe('Dry run: 1 created.\n');
  expect(dry.stderr).toMatch(/whoever runs this host can read.*\n.*you become human:noor/);
  expect(await rowsIn({ place }, 'pages')).toBe(0);
  const real = await run('restore', '--json');
  expect(JSON.parse(real.stdout)).toMatchObject({ status: 'complete', counts: { created: 1 } });
});

it('exports again what only the manifest said', async () => {
  const holdall = await startHoldall();
  const said = {
    connections: [{ id: 'mail', credentials_included: false }],
  };
  const archive = foreignArchive({}, (manifest) => {
    Object.assign(manifest, said).audit.truncated = true;
  });
  await restore(holdall, asFolder(archive));

  const manifest = JSON.parse((await exported(holdall))['manifest.json']);
  expect(manifest).toMatchObject({ ...said, audit: { truncated: true } });
});

it('ends the grants of a context whose kind it changes, and restores none', async () => {
  const holdall = await startHoldall();
  const token = await holdall.newToken();
  const source = await addContext(holdall);
  await source.add('ana', 'editor');
  const hers = await source.newToken('ana');

  await restore(holdall, asFolder(await exported(source)));

  for (const ended of [token, hers]) {
    expect(await statusWith(holdall.url, ended)).toBe(401);
  }
  const { members } = await holdall.asOwner(listMembers);
  expect(members.find(({ id }) => id === 'human:ana')).toMatchObject({ bound: false });
  expect(await statusWith(holdall.url, await holdall.newToken())).toBe(200);
});
