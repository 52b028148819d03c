import { sql as raw } from 'kysely';
import { foreignKeysOf, type Reference, tablesOf } from '../database/catalog.ts';
import type { Database, Sql } from '../database/database.ts';

export interface BrokenReference {
  table: string;
  parent: string;
  rows: number;
}

/** Those that no foreign key enforces. */
const LOOSE_REFERENCES: Reference[] = [
  ...['page_versions', 'page_uses', 'proposals', 'files'].map((table) => ({
    table,
    columns: ['context_id', 'page_key'],
    parent: 'pages',
    parentColumns: ['context_id', 'key'],
  })),
  {
    table: 'grants',
    columns: ['context_id', 'principal'],
    parent: 'principals',
    parentColumns: ['context_id', 'id'],
  },
  { table: 'principals', columns: ['account_id'], parent: 'accounts', parentColumns: ['id'] },
];

/** Checks the whole host without keys. Each step is one read, which holds up no writer. */
export class DatabaseCheck {
  constructor(private readonly database: Database) {}

  /** What the database says against its own files. It names tables and indexes, never values. */
  faults(): Promise<string[]> {
    const { sql, dialect } = this.database;
    return dialect === 'sqlite' ? faultsOfSqlite(sql) : faultsOfPostgres(sql);
  }

  async brokenReferences(): Promise<BrokenReference[]> {
    const { sql, dialect } = this.database;
    const broken: BrokenReference[] = [];
    for (const reference of [...(await foreignKeysOf(sql, dialect)), ...LOOSE_REFERENCES]) {
      const rows = await countOrphans(sql, reference);
      if (rows > 0) {
        broken.push({ table: reference.table, parent: reference.parent, rows });
      }
    }
    return broken;
  }
}

async function faultsOfSqlite(sql: Sql): Promise<string[]> {
  try {
    const { rows } = await raw<{ integrity_check: string }>`PRAGMA integrity_check(5)`.execute(sql);
    return rows.map((row) => row.integrity_check).filter((message) => message !== 'ok');
  } catch (error) {
    return [`the file cannot be read (${codeOf(error, /^SQLITE_(CORRUPT|IOERR)/)})`];
  }
}

/** PostgreSQL checks a page when it reads it, so this reads every row. */
async function faultsOfPostgres(sql: Sql): Promise<string[]> {
  const { rows: invalid } = await raw<{ name: string }>`
    SELECT relname AS name FROM pg_index JOIN pg_class c ON c.oid = indexrelid
    JOIN pg_namespace n ON n.oid = relnamespace
    WHERE NOT indisvalid AND nspname = current_schema()`.execute(sql);
  const faults = invalid.map(({ name }) => `the index ${name} is invalid`);
  for (const table of await tablesOf(sql, 'postgres')) {
    try {
      await raw`SELECT sum(pg_column_size(whole.*)) FROM ${raw.id(table)} whole`.execute(sql);
    } catch (error) {
      faults.push(`${table} cannot be read (${codeOf(error, /^(XX|58)/)})`);
    }
  }
  return faults;
}

/** Any other failure, such as a lost connection, says nothing about the data. */
function codeOf(error: unknown, damage: RegExp): string {
  const { code = '' } = error as NodeJS.ErrnoException;
  if (!damage.test(code)) {
    throw error;
  }
  return code;
}

async function countOrphans(sql: Sql, reference: Reference): Promise<number> {
  const own = reference.columns.map((name) => raw.id('child', name));
  const named = reference.parentColumns.map((name) => raw.id('parent', name));
  const areSet = raw.join(
    own.map((column) => raw`${column} IS NOT NULL`),
    raw` AND `,
  );
  const { rows } = await raw<{ count: number }>`
    SELECT count(*) AS count FROM ${raw.id(reference.table)} child
    WHERE ${areSet} AND NOT EXISTS (
      SELECT 1 FROM ${raw.id(reference.parent)} parent WHERE (${raw.join(named)}) = (${raw.join(own)})
    )`.execute(sql);
  return rows[0]?.count ?? 0;
}
