import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { SqliteConnection } from '../../src/store/database/sqlite-connection.ts';
import { queryPostgres } from './places.js';

/** Runs SQL behind Holdall's back, as a fault or a thief would. */
export async function queryDirectly(place, text) {
  if (place.HOLDALL_DATABASE_URL) {
    return queryPostgres(place.HOLDALL_DATABASE_URL, text);
  }
  const connection = new SqliteConnection(join(place.HOLDALL_DATA, 'holdall.db'));
  try {
    return (await connection.run(text)).rows;
  } finally {
    connection.close();
  }
}

/** Every byte of the data folder, and on PostgreSQL every value of every table. */
export async function storedBytes(place) {
  const parts = readdirSync(place.HOLDALL_DATA, { recursive: true })
    .map((name) => join(place.HOLDALL_DATA, name))
    .filter((file) => statSync(file).isFile())
    .map((file) => readFileSync(file));

  if (place.HOLDALL_DATABASE_URL) {
    const listTables = 'SELECT tablename FROM pg_tables WHERE schemaname = current_schema()';
    for (const { tablename } of await queryDirectly(place, listTables)) {
      const rows = await queryDirectly(place, `SELECT * FROM ${tablename}`);
      const values = rows.flatMap((row) => Object.values(row));
      parts.push(
        ...values.map((value) => (Buffer.isBuffer(value) ? value : Buffer.from(`${value}`))),
      );
    }
  }
  return Buffer.concat(parts);
}
