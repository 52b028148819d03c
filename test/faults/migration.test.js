import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { it } from 'vitest';
import { openHost } from '../../src/host/host.ts';
import { readSettings } from '../../src/host/settings.ts';
import { migrate } from '../../src/store/database/migrate.ts';
import { openPostgres } from '../../src/store/database/postgres.ts';
import { openSqlite } from '../../src/store/database/sqlite.ts';
import { MIGRATIONS } from '../../src/store/migrations/index.ts';
import { emptyPlace, onEachDatabase } from '../support/places.js';
import { queryDirectly } from '../support/stored-data.js';
import { sweep, TIME_LIMIT } from './sweep.js';

async function columnsOf(place) {
  const rows = await queryDirectly(
    place,
    place.HOLDALL_DATABASE_URL
      ? `SELECT c.relname || '.' || a.attname AS name
         FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid
         WHERE c.relnamespace = current_schema()::regnamespace AND a.attnum > 0`
      : `SELECT m.name || '.' || coalesce(p.name, '') AS name
         FROM sqlite_master m LEFT JOIN pragma_table_info(m.name) p`,
  );
  return rows.map(({ name }) => name).sort();
}

async function backupSchemasOf(place) {
  const rows = await queryDirectly(
    place,
    `SELECT nspname FROM pg_namespace WHERE starts_with(nspname, current_schema() || '_format_')`,
  );
  return rows.map(({ nspname }) => nspname);
}

/** Hundreds of schemas would otherwise wait for the end of a long run. */
async function dropTables(place) {
  const [{ own }] = await queryDirectly(place, 'SELECT current_schema() AS own');
  const schemas = [own, ...(await backupSchemasOf(place))];
  await queryDirectly(place, `DROP SCHEMA ${schemas} CASCADE; CREATE SCHEMA ${own}`);
}

/** The first start of this version, on a database that has had `format` migrations. */
async function starting(dialect, format) {
  const place = await emptyPlace(dialect, { HOLDALL_LOG: 'silent' });
  const url = place.HOLDALL_DATABASE_URL;
  const old = await (url ? openPostgres(url) : openSqlite(join(place.HOLDALL_DATA, 'holdall.db')));
  await migrate(old, MIGRATIONS.slice(0, format), 0).finally(() => old.close());
  await queryDirectly(place, `INSERT INTO host_values VALUES ('kept', 'as it was')`);

  async function hasBackup() {
    const files = readdirSync(place.HOLDALL_DATA, { recursive: true });
    return url
      ? (await backupSchemasOf(place)).length > 0
      : files.some((name) => /format-.*\.db$/.test(name));
  }

  async function observe() {
    const rows = await queryDirectly(place, 'SELECT name, value FROM host_values');
    const values = Object.fromEntries(rows.map(({ name, value }) => [name, value]));
    const isUpgraded = values.format !== String(format);
    return {
      schema: [values.format, await columnsOf(place), isUpgraded && (await hasBackup())],
      kept: values.kept,
      hasMasterKey: 'master_key_fingerprint' in values,
      firstContext: [
        'first_context' in values,
        await queryDirectly(place, 'SELECT handle FROM contexts'),
        await queryDirectly(place, 'SELECT count(*) AS keys FROM context_keys'),
      ],
    };
  }

  const end = url && (() => dropTables(place));
  return { act: async () => (await openHost(readSettings(place))).close(), observe, end };
}

onEachDatabase('a failing statement', (database) => {
  // The upgrade is one step. Making the master key and the first context are two more.
  it('in an upgrade', { timeout: TIME_LIMIT }, () =>
    sweep(`in an upgrade (${database})`, { inSteps: true }, () => starting(database, 1)),
  );
});
