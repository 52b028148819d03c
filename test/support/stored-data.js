import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { SqliteConnection } from '../../src/store/database/sqlite-connection.ts';
import { queryPostgres } from './places.js';

/** Runs SQL behind Holdall's back, as a fault or a thief would. `unchecked` lifts foreign keys. */
export async function queryDirectly(place, text, { unchecked = false } = {}) {
  if (place.HOLDALL_DATABASE_URL) {
    const lift = unchecked ? 'SET session_replication_role = replica; ' : '';
    return queryPostgres(place.HOLDALL_DATABASE_URL, lift + text);
  }
  const connection = new SqliteConnection(join(place.HOLDALL_DATA, 'holdall.db'));
  try {
    connection.set(`foreign_keys = ${!unchecked}`);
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

/** The ways in which a text could lie about without being encrypted. */
export function encodingsOf(text) {
  const bytes = Buffer.from(text);
  const hash = createHash('sha256').update(text).digest();
  const base64 = [0, 1, 2].map((shift) => bytes.subarray(shift).toString('base64').slice(0, 12));
  // Without its ending, in case an index holds only the stem.
  return [
    text.slice(0, -2),
    Buffer.from(text, 'utf16le'),
    bytes.toString('hex'),
    ...base64,
    hash,
    hash.toString('hex'),
  ];
}
