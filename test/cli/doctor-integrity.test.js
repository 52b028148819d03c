import { closeSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writePage } from '../../src/memory/write-page.ts';
import { runCommand } from '../support/command.js';
import { CANARY, note } from '../support/every-table.js';
import { startHoldall } from '../support/holdall.js';
import { postgresUrl } from '../support/parts.js';
import { onEachDatabase } from '../support/places.js';
import { queryDirectly } from '../support/stored-data.js';
import { addContext } from '../support/team.js';

async function doctor({ place, origin }, ...args) {
  const port = new URL(origin).port;
  const { code, stdout, stderr } = await runCommand(place, [
    'doctor',
    '--port',
    port,
    '--json',
    ...args,
  ]);
  expect(stdout + stderr).not.toContain(CANARY);
  const report = JSON.parse(stdout);
  const failed = report.checks
    .filter(({ status }) => status === 'failed')
    .map(({ check }) => check);
  return { ...report, code, failed };
}

test("reports and repairs damage in the operator's contexts, and opens no other", async () => {
  const holdall = await startHoldall();
  const { place } = holdall;
  const theirs = await addContext(holdall, { handle: 'theirs', kind: 'personal' });
  await addContext(holdall, { handle: 'sealed', custody: 'user' });
  const broken = await addContext(holdall, { handle: 'broken' });
  const { id } = await holdall.asOwner(writePage, note(CANARY, CANARY));
  await theirs.asOwner(writePage, note(CANARY, CANARY));
  for (const statement of [
    "INSERT INTO accounts VALUES ('ac_other', 'Other', 'other', '', 0)",
    `UPDATE principals SET account_id = 'ac_other' WHERE context_id = '${theirs.id}'`,
    "UPDATE pages SET sealed = 'junk'",
    `UPDATE context_keys SET wrapped = 'junk' WHERE context_id = '${broken.id}'`,
  ]) {
    await queryDirectly(place, statement);
  }

  expect(await doctor(holdall)).toMatchObject({
    code: 1,
    failed: ['rows of me', 'rows of broken'],
    damage: [{ context: 'me', table: 'pages', id, fault: 'unreadable' }],
    not_opened: [
      { context: 'theirs', reason: "somebody else's" },
      { context: 'sealed', reason: 'locked' },
    ],
  });
  expect((await doctor(holdall, '--repair', '--yes')).failed).toEqual(['rows of broken']);
  expect(await queryDirectly(place, "SELECT context_id FROM pages WHERE sealed = 'junk'")).toEqual([
    { context_id: theirs.id },
  ]);
});

test('stops at a damaged database file', async () => {
  const holdall = await startHoldall();
  await holdall.asOwner(writePage, note(CANARY, CANARY));
  const where = `SELECT (rootpage - 1) * page_size AS start FROM sqlite_schema, pragma_page_size
    WHERE name = 'pages_by_path'`;
  const [{ start }] = await queryDirectly(holdall.place, where);
  await holdall.stop();
  const file = openSync(join(holdall.place.HOLDALL_DATA, 'holdall.db'), 'r+');
  writeSync(file, Buffer.alloc(64, 0xff), 0, 64, start);
  closeSync(file);

  expect(await doctor(holdall)).toMatchObject({
    code: 1,
    checks: [{ check: 'database files', status: 'failed' }],
  });
});

test.skipIf(!postgresUrl)('finds an invalid index in PostgreSQL', async () => {
  const { host, place } = await startHoldall({ database: 'postgres' });
  expect(await host.store.check.faults()).toEqual([]);
  const cannotBeBuilt = 'CREATE UNIQUE INDEX CONCURRENTLY half_built ON context_keys (context_id)';
  await expect(queryDirectly(place, cannotBeBuilt)).rejects.toThrow();

  expect(await host.store.check.faults()).toEqual(['the index half_built is invalid']);
});

onEachDatabase('references', (database) => {
  test('to rows that are gone are counted, with or without a foreign key', async () => {
    const { host, place, asOwner, newToken } = await startHoldall({ database });
    await newToken();
    await asOwner(writePage, note('page', 'First'));
    await asOwner(writePage, note('page', 'Second'));
    expect(await host.store.check.brokenReferences()).toEqual([]);

    for (const table of ['pages', 'grants']) {
      await queryDirectly(place, `DELETE FROM ${table}`, { unchecked: true });
    }

    expect(await host.store.check.brokenReferences()).toEqual([
      { table: 'access_tokens', parent: 'grants', rows: 1 },
      { table: 'page_versions', parent: 'pages', rows: 1 },
    ]);
  });
});
