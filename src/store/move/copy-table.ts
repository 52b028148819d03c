import { sql as raw } from 'kysely';
import { sha256Of } from '../../keys/sha256.ts';
import { SetupError } from '../../pcp/errors.ts';
import type { Sql } from '../database/database.ts';
import type { SqliteConnection } from '../database/sqlite-connection.ts';
import { RowSum } from './row-sum.ts';

const BATCH_ROWS = 500;
const BATCH_BYTES = 4 * 2 ** 20;

interface Column {
  name: string;
  type: string;
  /** Its place in the primary key, from 1. */
  pk: number;
}

/** Copies one table into PostgreSQL, reads it back to compare, and gives the number of its rows. */
export async function copyTable(
  from: SqliteConnection,
  to: Sql,
  table: string,
  onRows: (rows: number) => void,
): Promise<number> {
  const { rows: columns } = await from.run<Column>('SELECT * FROM pragma_table_info(?)', [table]);
  const names = raw.join(columns.map(({ name }) => raw.id(name)));
  const sent = new RowSum();
  for (const batch of batchesOf(from.each(`SELECT * FROM "${table}"`))) {
    const values = raw.join(batch.map((row) => raw`(${raw.join(row)})`));
    await raw`INSERT INTO ${raw.id(table)} (${names}) VALUES ${values}`.execute(to);
    for (const row of batch) {
      sent.add(row.map((value, at) => (columns[at]?.type === 'BLOB' ? hashOf(value) : value)));
    }
    onRows(sent.rows);
  }
  if (!sent.equals(await sumOf(to, table, columns))) {
    throw new SetupError(
      `The copy of ${table} differs from the original, so nothing was moved. Run: holdall doctor`,
    );
  }
  await carryCounter(from, to, table, columns);
  await raw`ANALYZE ${raw.id(table)}`.execute(to);
  return sent.rows;
}

function* batchesOf(rows: Iterable<unknown[]>): Generator<unknown[][]> {
  let batch: unknown[][] = [];
  let bytes = 0;
  for (const row of rows) {
    batch.push(row);
    for (const value of row) {
      bytes += Buffer.isBuffer(value) || typeof value === 'string' ? value.length : 0;
    }
    if (batch.length === BATCH_ROWS || bytes >= BATCH_BYTES) {
      yield batch;
      batch = [];
      bytes = 0;
    }
  }
  if (batch.length > 0) {
    yield batch;
  }
}

function hashOf(bytes: unknown): string | null {
  return bytes === null ? null : sha256Of(bytes as Buffer);
}

/** PostgreSQL hashes the large values itself, so they need not travel back. */
async function sumOf(sql: Sql, table: string, columns: readonly Column[]): Promise<RowSum> {
  const selected = columns.map(({ name, type }) =>
    type === 'BLOB' ? raw`encode(sha256(${raw.id(name)}), 'hex') AS ${raw.id(name)}` : raw.id(name),
  );
  await raw`DECLARE copied CURSOR FOR SELECT ${raw.join(selected)} FROM ${raw.id(table)}`.execute(
    sql,
  );
  const sum = new RowSum();
  for (let hasMore = true; hasMore; ) {
    const { rows } = await raw<object>`FETCH ${raw.lit(BATCH_ROWS)} FROM copied`.execute(sql);
    for (const row of rows) {
      sum.add(Object.values(row));
    }
    hasMore = rows.length === BATCH_ROWS;
  }
  await raw`CLOSE copied`.execute(sql);
  return sum;
}

/** From the highest number ever given, not the highest left: cursors may still hold a deleted one. */
async function carryCounter(
  from: SqliteConnection,
  to: Sql,
  table: string,
  columns: readonly Column[],
): Promise<void> {
  const highest = 'SELECT seq FROM sqlite_sequence WHERE name = ? AND seq > 0';
  const [counter] = (await from.run<{ seq: number }>(highest, [table])).rows;
  const column = columns.find(({ pk }) => pk === 1)?.name;
  if (counter) {
    await raw`SELECT setval(pg_get_serial_sequence(${table}, ${column}), ${counter.seq})`.execute(
      to,
    );
  }
}
