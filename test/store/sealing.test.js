import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { EVERY_SCOPE, startHoldall } from '../support/holdall.js';
import { emptyPlace, onEachDatabase } from '../support/places.js';
import { queryDirectly } from '../support/stored-data.js';

onEachDatabase('sealing', (database) => {
  async function withTwoPages() {
    const holdall = await startHoldall({ database, settings: { HOLDALL_LOG: 'silent' } });
    const assistant = await holdall.connect(EVERY_SCOPE);
    const open = await assistant.call('memory_write', { path: 'open', body: 'For anyone' });
    const frontmatter = { title: 'Private', sensitivity: 'sensitive' };
    await assistant.call('memory_write', { path: 'private', body: 'Only mine', frontmatter });
    return { holdall, assistant, open };
  }

  it('refuses to start with a wrong or missing master key, and makes no new one', async () => {
    const { holdall } = await withTwoPages();
    const { place } = holdall;
    const keyFile = join(place.HOLDALL_DATA, 'master.key');
    const key = readFileSync(keyFile, 'utf8');
    const startWith = (HOLDALL_MASTER_KEY) =>
      startHoldall({ place, settings: { HOLDALL_MASTER_KEY } });

    await expect(startWith(randomBytes(32).toString('base64'))).rejects.toThrow(/not the one/);
    await expect(startWith('hunter2')).rejects.toThrow(/32 random bytes/);
    rmSync(keyFile);
    await expect(startWith(undefined)).rejects.toThrow(/master key is missing/);
    expect(existsSync(keyFile)).toBe(false);

    const assistant = await (await startWith(key)).connect();
    expect((await assistant.call('memory_read', { path: 'open' })).body).toBe('For anyone');
  });

  it("does not serve one row's content in the place of another's", async () => {
    const { holdall, assistant, open } = await withTwoPages();
    await queryDirectly(
      holdall.place,
      `UPDATE pages SET sealed = (SELECT sealed FROM pages WHERE sensitive = 1) WHERE id = '${open.id}'`,
    );

    const error = await assistant.fail('memory_read', { path: 'open' });

    expect(error).toMatchObject({ code: 'internal', message: expect.stringContaining('damaged') });
    expect((await assistant.call('memory_read', { path: 'private' })).body).toBe('Only mine');
  });

  it('seals health data under a key of its own', async () => {
    const { holdall, assistant } = await withTwoPages();
    await assistant.call('profile_update', { patch: { name: 'Ada' } });
    await assistant.call('profile_update', { namespace: 'pcp.health', patch: { blood_type: 'O' } });

    const rows = await queryDirectly(holdall.place, 'SELECT sealed FROM profile_documents');

    expect(new Set(rows.map(({ sealed }) => sealed.readUInt32BE())).size).toBe(2);
  });

  it('stores no write whose audit entry cannot be stored, and answers no read', async () => {
    const { holdall, assistant } = await withTwoPages();
    await queryDirectly(holdall.place, 'ALTER TABLE audit_entries RENAME TO unreachable');

    const write = await assistant.fail('memory_write', { path: 'unlogged', body: 'Text' });
    const read = await assistant.fail('memory_read', { path: 'open' });

    expect([write.code, read.code]).toEqual(['internal', 'internal']);
    await queryDirectly(holdall.place, 'ALTER TABLE unreachable RENAME TO audit_entries');
    expect((await assistant.fail('memory_read', { path: 'unlogged' })).code).toBe('not_found');
  });

  it('lets hosts that start together on an empty database agree on one key and context', async () => {
    const place = await emptyPlace(database);
    const hosts = await Promise.all([1, 2, 3].map(() => startHoldall({ place })));
    expect(new Set(hosts.map(({ host }) => host.firstContextId)).size).toBe(1);
  });
});

it.skipIf(process.platform === 'win32')('keeps its files from other users', async () => {
  const { place } = await startHoldall();
  for (const name of ['master.key', 'holdall.db', 'holdall.db-wal']) {
    expect(statSync(join(place.HOLDALL_DATA, name)).mode & 0o777, name).toBe(0o600);
  }
});
