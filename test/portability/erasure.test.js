import { copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { sweepContexts } from '../../src/host/retention.ts';
import { DAY } from '../../src/pcp/time.ts';
import { createBucket } from '../../src/people/buckets/create.ts';
import { listMembers, removeMember } from '../../src/people/members.ts';
import {
  createErasure,
  listErasures,
  verifyErasure,
} from '../../src/portability/erasure/operations.ts';
import { Subject } from '../../src/portability/erasure/subject.ts';
import { EVERY_SCOPE, startHoldall } from '../support/holdall.js';
import { expectValidPcp } from '../support/pcp-schemas.js';
import { onEachDatabase } from '../support/places.js';
import { recoverableText } from '../support/recovery.js';
import { queryDirectly } from '../support/stored-data.js';
import { addContext } from '../support/team.js';

const CANARY = 'zqxjkvw';
const ERASING = [...EVERY_SCOPE, 'erase:write'];

async function start(database, settings, custody) {
  const holdall = await startHoldall({ database, settings, custody });
  const owner = await holdall.connect(ERASING);
  const write = (path, body, keys) =>
    owner.call('memory_write', { path, body, frontmatter: { title: 'T', ...keys } });
  const paths = async () =>
    (await owner.call('memory_list', { limit: 100 })).pages.map(({ path }) => path);
  return { holdall, owner, write, paths };
}

onEachDatabase('erasure', (database) => {
  it('leaves nothing of a subject that the master key could recover, wherever it stood', async () => {
    const { holdall, owner, write } = await start(database, {}, 'host');
    const { place, host } = holdall;
    const noisy = await holdall.connectWith({ needs_review: true });
    for (let n = 0; n < 80; n++) {
      await write(
        `filler/${n}`,
        n % 4 ? `Ordinary text ${n}` : `About ${CANARY} ${'and more '.repeat(n)}`,
      );
    }
    await write(`people/${CANARY}`, 'Only the path');
    await write('tagged', 'Only a tag', { tags: [CANARY], sensitivity: 'sensitive' });
    await write('history', `Once ${CANARY}`);
    await write('binned', CANARY);
    await write('expiring', CANARY, { expires: '2001-01-01T00:00:00Z' });
    await owner.call('memory_search', { query: CANARY });
    await host.search.drain();
    await write('history', 'Now harmless');
    await owner.call('page_delete', { path: 'binned' });
    await noisy.call('memory_write', { path: 'filler/1', body: `Proposed ${CANARY}` });
    await noisy.call('memory_propose', { path: 'proposed', body: 'Harmless', note: CANARY });
    await owner.call('profile_update', { patch: { name: 'Ada', interests: ['tea', CANARY] } });
    await owner.call('profile_update', {
      namespace: 'pcp.health',
      patch: { providers: [{ name: CANARY }] },
    });
    await holdall.asOwner(createBucket, { name: 'work', description: `With ${CANARY}` });
    if (database === 'sqlite') {
      mkdirSync(join(place.HOLDALL_DATA, 'backups'));
      copyFileSync(
        join(place.HOLDALL_DATA, 'holdall.db-wal'),
        join(place.HOLDALL_DATA, 'backups', 'format-1.db'),
      );
    }
    expect(await recoverableText(place)).toContain(CANARY);

    const { receipt } = await holdall.asOwner(createErasure, { subject: CANARY.toUpperCase() });

    await host.search.drain();
    const recovered = await recoverableText(place);
    expect([recovered.includes(CANARY), recovered.includes('ordinary text')]).toEqual([
      false,
      true,
    ]);
    expectValidPcp('erasure.receipt.schema.json', receipt);
    expect(receipt).toMatchObject({
      status: database === 'sqlite' ? 'complete' : 'pending_propagation',
      counts: { pages: 25, history: 1, revisions: 1, profile: 2, partitions: 1 },
    });
    expect((await owner.call('memory_search', { query: CANARY })).results).toEqual([]);
    expect((await owner.call('memory_read', { path: 'history' })).body).toBe('Now harmless');
    expect((await owner.call('profile_get')).profile).toMatchObject({
      name: 'Ada',
      interests: ['tea'],
    });
  });

  it("stays inside what a client can read, and is the controller's alone", async () => {
    const { holdall, write, paths } = await start(database);
    await write('hidden', CANARY, { sensitivity: 'sensitive' });
    await write('open', CANARY);
    const limited = await holdall.connect(['memory:read', 'erase:write']);
    const team = await addContext(holdall);
    await team.add('bo', 'reviewer');
    const member = await team.connect('human:bo', { scopes: ['memory:read', 'erase:write'] });

    const { receipt, notes } = await limited.call('erase_request', {
      subject: CANARY,
      dry_run: false,
    });

    expect([receipt.counts.pages, receipt.residue.pages, notes[0]]).toEqual([
      1,
      0,
      expect.stringContaining('only what'),
    ]);
    expect(await paths()).toEqual(['hidden']);
    expect((await member.fail('erase_request', { subject: CANARY })).code).toBe('forbidden');
  });

  it('sweeps expired pages and the old bin, but not what was derived from them', async () => {
    const { holdall, owner, write, paths } = await start(database);
    const audited = await holdall.connectWith({ scopes: ERASING, lifetime_ms: 100 * DAY });
    await write('parking', 'Level 3', { expires: new Date(holdall.clock() + DAY).toISOString() });
    await write('habit', 'Parks high up', { derived_from: ['parking'] });
    await write('binned', 'Text', { sensitivity: 'sensitive' });
    await owner.call('page_delete', { path: 'binned' });
    const stored = async () =>
      (await queryDirectly(holdall.place, 'SELECT 1 FROM pages WHERE sealed IS NOT NULL')).length;

    const left = [];
    for (const days of [0, 2, 29]) {
      holdall.clock.advance(days * DAY);
      await sweepContexts(holdall.host);
      left.push(await stored());
    }

    expect([left, await paths()]).toEqual([[3, 2, 1], ['habit']]);
    const { entries } = await audited.call('audit_list', { principal: 'service:retention' });
    const entry = { action: 'retention.sweep', channel: 'system', counts: { deleted: 1 } };
    expect(entries).toMatchObject([entry, entry]);
  });
});

it('counts first and deletes nothing unless told to, then takes derived pages along', async () => {
  const { owner, write, paths } = await start();
  await write('inbox/trip', 'Source');
  await write('summary', 'Made from it', { derived_from: ['inbox/trip'] });
  await write('digest', 'Made from that', { derived_from: ['summary'] });
  await write('other', 'Unrelated');
  await owner.call('page_move', { path: 'inbox/trip', to: 'trip' });

  const { would_erase } = await owner.call('erase_request', { paths: ['trip'] });
  expect(would_erase).toMatchObject({ pages: 1, derived: 2, history: 1 });
  expect(
    (await owner.call('erase_request', { paths: ['trip'], include_derived: false })).would_erase
      .derived,
  ).toBe(0);
  expect((await owner.fail('erase_request', { paths: ['trip'], subject: 'x' })).code).toBe(
    'invalid_input',
  );
  expect(await paths()).toHaveLength(4);

  const result = await owner.call('erase_request', { paths: ['trip'], dry_run: false });

  expectValidPcp('tools.schema.json#/$defs/erase_request_output', result);
  expect(await paths()).toEqual(['other']);
  const { entries } = await owner.call('audit_list', { category: 'erasure', limit: 3 });
  expect(entries.map(({ action }) => action)).toEqual([
    'erase_request',
    'erase.complete',
    'erase.request',
  ]);
  expect(result.receipt.audit_ids).toEqual([entries[2].id, entries[1].id]);
});

it('deletes nothing when its audit entry cannot be written', async () => {
  const { holdall, write, paths } = await start('sqlite', { HOLDALL_LOG: 'silent' });
  await write('kept', CANARY);
  await queryDirectly(holdall.place, 'ALTER TABLE audit_entries RENAME TO unreachable');

  await expect(holdall.asOwner(createErasure, { subject: CANARY })).rejects.toThrow();

  await queryDirectly(holdall.place, 'ALTER TABLE unreachable RENAME TO audit_entries');
  expect(await paths()).toEqual(['kept']);
});

it('reports what it could not remove or read, and the backups that were declared', async () => {
  const { holdall, owner, write } = await start('sqlite', {
    HOLDALL_BACKUP_DAYS: '30',
    HOLDALL_LOG: 'silent',
  });
  await owner.call('profile_update', { patch: { name: 'Ada Quill' } });
  await write('damaged', 'Text');
  await queryDirectly(holdall.place, 'UPDATE pages SET version = 9');

  const { receipt } = await holdall.asOwner(createErasure, { subject: 'Ada  Quill' });

  expect(receipt).toMatchObject({ status: 'residue_found', residue: { profile: 1, damaged: 1 } });
  expect(Date.parse(receipt.propagation.at(-1).due_by) - holdall.clock()).toBeGreaterThan(29 * DAY);
  expect((await holdall.asOwner(listErasures)).receipts).toEqual([receipt]);
  expect(JSON.stringify(receipt)).not.toMatch(/quill/i);
  for (const [subject, match] of [
    ['ada quill', true],
    ['ada', false],
  ]) {
    expect(await holdall.asOwner(verifyErasure, { id: receipt.id, subject })).toEqual({ match });
  }
});

it("erases what a former member wrote, in their private bucket too, and no other context's", async () => {
  const { holdall, write, paths } = await start();
  await write('mine', CANARY);
  const team = await addContext(holdall);
  await team.add('bo', 'editor', { display_name: 'Bo' });
  const { name: partition } = await team.as('human:bo', createBucket, { label: 'Drafts' });
  const scopes = ['memory:read', 'memory:write'];
  const [bo, lead] = [
    await team.connect('human:bo', { scopes }),
    await team.connect(undefined, { scopes }),
  ];
  await lead.call('memory_write', { path: 'plan', body: 'Ours' });
  await bo.call('memory_propose', { path: 'plan', body: CANARY });
  await bo.call('memory_write', {
    path: 'draft',
    body: CANARY,
    frontmatter: { title: 'T', partition },
  });
  await expect(team.asOwner(createErasure, { principal: 'human:bo' })).rejects.toThrow(/remove/);
  await team.asOwner(removeMember, { id: 'bo' });

  const { receipt } = await team.asOwner(createErasure, { principal: 'human:bo' });

  expect(receipt).toMatchObject({ kind: 'principal', counts: { pages: 1, revisions: 1 } });
  expect(await lead.call('memory_read', { path: 'plan' })).toMatchObject({
    pending_revisions: 0,
  });
  expect(JSON.stringify(await team.asOwner(listMembers, { include_removed: true }))).not.toContain(
    'Bo',
  );
  expect(await paths()).toEqual(['mine']);
});

it('names in a dry run the pages that the controller can read, and none to an assistant', async () => {
  const { holdall, owner, write } = await start();
  await write('mine', CANARY);
  expect(await owner.call('erase_request', { subject: CANARY })).not.toHaveProperty('pages');

  const team = await addContext(holdall);
  await team.add('bo', 'editor');
  const { name: partition } = await team.as('human:bo', createBucket, { label: 'Drafts' });
  const bo = await team.connect('human:bo', { scopes: ['memory:read', 'memory:write'] });
  for (const [path, keys] of Object.entries({ soup: {}, diary: { partition }, other: {} })) {
    const body = path === 'other' ? 'Unrelated' : CANARY;
    await bo.call('memory_write', { path, body, frontmatter: { title: 'T', ...keys } });
  }
  expect(await team.asOwner(createErasure, { subject: CANARY, dry_run: true })).toMatchObject({
    would_erase: { pages: 2 },
    pages: [{ path: 'soup', title: 'T' }],
  });
});

it.each([
  ['Noor Khan', 'met NOOR\nkhan’s sister', true],
  ['Noor Khan', 'Noor met Mr Khan', false],
  ['Ann', 'planning the annual fair', false],
  ['C++', 'tips on c++17', true],
  ['a.b', 'axb', false],
  ['杭州', '下周三去杭州开会', true],
  ['Zoë', 'Zoe\u0308 called', true],
])('takes the subject %j to be in %j: %s', (phrase, text, expected) => {
  expect(new Subject(phrase).isIn(text)).toBe(expected);
});

it('finds a subject that is escaped, and cut between two chunks of a file', async () => {
  const chunks = ['{"name": "Zo\\u0', '0eb Quill"}'].map((text) => Buffer.from(text));
  expect(await new Subject('Zoë Quill').isInStream(chunks)).toBe(true);
});
