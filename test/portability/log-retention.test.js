import { expect, it } from 'vitest';
import { sweepContexts } from '../../src/host/retention.ts';
import { readSettings } from '../../src/host/settings.ts';
import { DAY, HOUR } from '../../src/pcp/time.ts';
import { createContextErasure } from '../../src/portability/erasure/operations.ts';
import { pruneLog } from '../../src/portability/erasure/prune-log.ts';
import { asFile, restore, tarOf } from '../restore/archives.js';
import { startHoldall } from '../support/holdall.js';
import { onEachDatabase } from '../support/places.js';
import { queryDirectly } from '../support/stored-data.js';
import { addContext } from '../support/team.js';
import { archiveAt, exportedBy } from './archives.js';

const MONTH = { HOLDALL_AUDIT_DAYS: '30' };

const actionsOf = ({ log }) => log.map(({ action }) => action);

onEachDatabase('old entries of the access log', (database) => {
  async function start(settings) {
    const holdall = await startHoldall({ database, settings });
    const client = await holdall.connect([
      'memory:read',
      'memory:write',
      'audit:read',
      'export:read',
    ]);
    await client.call('memory_write', { path: 'tea', body: 'Oolong' });
    async function sweepAfter(time) {
      holdall.clock.advance(time);
      await sweepContexts(holdall.host);
    }
    return { ...holdall, client, sweepAfter, sql: (text) => queryDirectly(holdall.place, text) };
  }

  it('are kept unless the operator has set a limit', async () => {
    const holdall = await start();

    await holdall.sweepAfter(3650 * DAY);

    const archive = await exportedBy(holdall);
    expect(actionsOf(archive)).toContain('memory_write');
    expect(archive.manifest.audit.truncated).toBe(false);
    await expect(holdall.asOwner(pruneLog, { before: holdall.clock() })).rejects.toMatchObject({
      code: 'forbidden',
    });
  });

  it('go once they pass it, on the record, and later exports say so', async () => {
    const holdall = await start(MONTH);
    const { client, sweepAfter, sql } = holdall;
    const columns = 'context_id, at, principal, on_behalf_of, grant_id, categories, entry';
    for (let doubling = 0; doubling < 9; doubling++) {
      await sql(`INSERT INTO audit_entries (${columns}) SELECT ${columns} FROM audit_entries`);
    }
    const old = (await sql('SELECT 1 FROM audit_entries')).length;
    await sweepAfter(30 * DAY - HOUR);
    expect(await sql('SELECT 1 FROM audit_entries')).toHaveLength(old);
    await client.call('memory_list');
    const young = await addContext(holdall);

    await sweepAfter(DAY + HOUR);

    const archive = await exportedBy(holdall);
    expect(actionsOf(archive)).not.toContain('memory_write');
    expect(actionsOf(archive)).toContain('memory_list');
    expect(archive.log.filter(({ action }) => action === 'audit.prune')).toMatchObject([
      { principal: 'service:retention', channel: 'system', counts: { deleted: old } },
    ]);
    expect(archive).toMatchObject({
      pages: ['tea'],
      manifest: { coverage: 'full', audit: { truncated: true } },
    });
    const { download_url: link } = await client.call('export_create');
    expect(
      (await archiveAt(link.replace(/^http:..[^/]+/, holdall.origin))).manifest.audit.truncated,
    ).toBe(true);
    expect((await exportedBy(young)).manifest.audit.truncated).toBe(false);

    const elsewhere = await startHoldall();
    await restore(elsewhere, asFile(await tarOf(archive.files)));
    expect((await exportedBy(elsewhere)).manifest.audit.truncated).toBe(true);
  });

  it('do not wait behind one from the future, nor keep an idle context busy', async () => {
    const { clock, sweepAfter, sql } = await start(MONTH);
    const isFirst = 'position = (SELECT min(position) FROM audit_entries)';
    await sql(`UPDATE audit_entries SET at = ${clock() + 999 * DAY} WHERE ${isFirst}`);
    const log = () => sql('SELECT position, principal FROM audit_entries ORDER BY position');

    await sweepAfter(32 * DAY);
    const pruned = await log();
    await sweepAfter(32 * DAY);

    expect(pruned).toMatchObject([{}, { principal: 'service:retention' }]);
    expect(await log()).toEqual(pruned);
  });

  it('leave no trace once their context is erased', async () => {
    const holdall = await start(MONTH);
    const other = await addContext(holdall);
    const marks = () => holdall.sql("SELECT 1 FROM host_values WHERE name LIKE 'log_pruned%'");
    await holdall.sweepAfter(32 * DAY);
    expect(await marks()).toHaveLength(2);

    await other.asOwner(createContextErasure, { handle: 'team' });

    expect(await marks()).toHaveLength(1);
  });
});

it.for(['0', '-1', '30d', 'never'])('refuses to keep the access log for %s days', (days) => {
  expect(() => readSettings({ HOLDALL_AUDIT_DAYS: days })).toThrow('Leave it unset');
});
