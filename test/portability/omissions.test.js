import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { writePage } from '../../src/memory/write-page.ts';
import { listAudit } from '../../src/people/audit.ts';
import { createBucket } from '../../src/people/buckets/create.ts';
import { createErasure } from '../../src/portability/erasure/operations.ts';
import { disableExtension } from '../../src/profile/extensions.ts';
import { updateProfile } from '../../src/profile/update-profile.ts';
import { scriptAt } from '../api/client.js';
import { startEnrolled } from '../oauth/flow.js';
import { commandAt, runCommand } from '../support/command.js';
import { convert, openHeld } from '../support/custody.js';
import { startHoldall } from '../support/holdall.js';
import { onEachDatabase, tempFolder } from '../support/places.js';
import { archiveAt, checkedArchive } from './archives.js';

const PAGE = { path: 'trees', body: 'Zqxjkvw larch.', frontmatter: { title: 'Trees' } };
const HEALTH = { namespace: 'pcp.health', patch: { blood_type: 'O' } };
const EXPORTING = ['memory:read', 'export:read'];

async function manifestFor({ call }) {
  const response = await fetch((await call('export_create')).download_url);
  return (await checkedArchive(await openHeld(await response.arrayBuffer()))).manifest;
}

const categoriesOf = ({ omitted = [] }) => omitted.map(({ what }) => what);

onEachDatabase('what an archive leaves out', (database) => {
  it('is declared by category, and the same whether or not a page is hidden', async () => {
    const { asOwner, connect } = await startHoldall({ database, custody: 'user' });
    const narrow = await connect(EXPORTING);
    const wide = await connect([...EXPORTING, 'memory.sensitive:read', 'audit:read']);
    await asOwner(writePage, PAGE);
    const before = await manifestFor(narrow);
    expect(categoriesOf(before)).toEqual(['memory.sensitive', 'erasure', 'audit']);

    await asOwner(writePage, { path: 'style/voice', body: 'Brief.' });
    expect((await manifestFor(narrow)).omitted).toEqual(before.omitted);
    expect((await manifestFor(wide)).coverage).toBe('full');
    await asOwner(createErasure, { paths: ['style/voice'] });
    expect((await manifestFor(narrow)).omitted).toEqual(before.omitted);

    // Neither grant holds the health key.
    await asOwner(updateProfile, HEALTH);
    await asOwner(createBucket, { name: 'diary' });
    const others = ['profile.health', 'profile change log', 'erasure', 'partition'];
    expect(categoriesOf(await manifestFor(wide))).toEqual(others);
    const after = await manifestFor(narrow);
    expect(new Set(categoriesOf(after))).toEqual(
      new Set(['memory', 'memory.sensitive', 'audit', ...others]),
    );
    for (const { reason, count } of after.omitted) {
      expect([reason, count]).toEqual(['not_authorized', undefined]);
    }
    expect(JSON.stringify(after)).not.toMatch(/diary|voice/);

    await asOwner(disableExtension, { namespace: HEALTH.namespace });
    const unnamed = await manifestFor(wide);
    expect(categoriesOf(unnamed)).toContain('extensions');
    expect(JSON.stringify(unnamed.omitted)).not.toContain('health');
  });

  it('is all content when the keys are lost, and the members and logs remain', async () => {
    const holdall = await startEnrolled({ database, custody: 'host' });
    const { asOwner, origin, owner } = holdall;
    await asOwner(writePage, { ...PAGE, path: 'gone' });
    await asOwner(createErasure, { paths: ['gone'] });
    await asOwner(writePage, PAGE);
    await asOwner(updateProfile, HEALTH);
    await asOwner(createBucket, { name: 'diary', description: 'Zqxjkvw' });
    expect(await (await scriptAt(holdall)).status('GET /export-without-keys')).toBe(409);
    await convert(holdall);

    const address = `${origin}/api/contexts/me/export-without-keys`;
    const { manifest, files, text, log } = await archiveAt(address, { cookie: owner.cookie });

    const reason = 'encrypted_key_unavailable';
    expect(manifest).toMatchObject({ coverage: 'full', erasures: { receipts: 1 } });
    expect(manifest.omitted).toMatchObject([
      { what: 'memory', reason, count: 1 },
      { what: 'profile.health', reason },
      { what: 'profile change log', reason },
      { what: 'partition labels', reason },
    ]);
    expect(JSON.parse(files['context.json']).partitions).toHaveLength(2);
    expect(log.map(({ action }) => action)).toContain('memory_write');
    expect(text).not.toMatch(/zqxjkvw|trees/i);
    const { entries } = await asOwner(listAudit, { category: 'key' });
    expect(entries.map(({ action }) => action)).toContain('export.without_keys');
  });
});

it('exports by command without the keys, and warns with them that the file is plain text', async () => {
  const { asOwner, place } = await startHoldall({ custody: 'user' });
  await asOwner(writePage, PAGE);
  const [bare, plain] = ['bare.zip', 'plain.zip'].map((name) => join(tempFolder(), name));

  await commandAt({ ...place, HOLDALL_PASSPHRASE: '' }).ok('export', bare, '--without-keys');
  expect(categoriesOf((await checkedArchive(readFileSync(bare))).manifest)).toEqual(['memory']);
  expect((await runCommand(place, ['export', plain])).stderr).toMatch(/Warning: .*plain text/);
});
