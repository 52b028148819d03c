// Each test goes back as docs/export.md says.
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { commandAt } from '../support/command.js';
import { startHoldall } from '../support/holdall.js';
import { connectOverHttp } from '../support/mcp-client.js';
import { pgRestorePath, postgresUrl } from '../support/parts.js';
import { emptyPlace, queryPostgres, tempFolder } from '../support/places.js';

async function newDatabase() {
  const url = new URL(postgresUrl);
  const name = `test_${randomUUID().replaceAll('-', '')}`;
  await queryPostgres(postgresUrl, `CREATE DATABASE ${name}`);
  onTestFinished(() => queryPostgres(postgresUrl, `DROP DATABASE ${name} WITH (FORCE)`));
  url.pathname = name;
  return url.href;
}

/** Backs up a running host between two writes. */
async function backUp(place) {
  const { call, token } = await (await startHoldall({ place })).connect();
  const write = (path) =>
    call('memory_write', { path, body: 'Larch.', frontmatter: { title: path } });
  const folder = join(tempFolder(), 'backup');
  await write('before');
  await commandAt(place).ok('backup', folder);
  await write('after');
  return { folder, token };
}

async function expectAsBackedUp(place, token) {
  const { call } = await connectOverHttp((await startHoldall({ place })).url, token);
  expect((await call('memory_search', { query: 'larch' })).results).toMatchObject([
    { path: 'before' },
  ]);
  await call('memory_write', { path: 'after', body: 'Again.', frontmatter: { title: 'After' } });
}

it('goes back to a copy of the folder on SQLite, with its grants', async () => {
  const { folder, token } = await backUp(await emptyPlace());
  const place = await emptyPlace();
  cpSync(folder, place.HOLDALL_DATA, { recursive: true });
  await expectAsBackedUp(place, token);
});

it('leaves out a master key that is kept off the disk', async () => {
  const first = await startHoldall();
  const HOLDALL_MASTER_KEY = readFileSync(join(first.place.HOLDALL_DATA, 'master.key'), 'utf8');
  const { folder } = await backUp(await emptyPlace('sqlite', { HOLDALL_MASTER_KEY }));
  expect(readdirSync(folder)).toEqual(['holdall.db']);
});

it.skipIf(!postgresUrl || !pgRestorePath)('goes back to a new database on PostgreSQL', async () => {
  const placeAt = (HOLDALL_DATABASE_URL) => emptyPlace('sqlite', { HOLDALL_DATABASE_URL });
  const { folder, token } = await backUp(await placeAt(await newDatabase()));

  const place = await placeAt(await newDatabase());
  const options = ['--clean', '--if-exists', '--no-owner', '--single-transaction'];
  const target = `--dbname=${place.HOLDALL_DATABASE_URL}`;
  execFileSync(pgRestorePath, [...options, target, join(folder, 'holdall.dump')]);
  cpSync(join(folder, 'master.key'), join(place.HOLDALL_DATA, 'master.key'));
  await expectAsBackedUp(place, token);
});
