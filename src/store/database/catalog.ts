// What the database itself says of its tables, so that one added later cannot be forgotten.
import { sql as raw } from 'kysely';
import type { Database, Sql } from './database.ts';

type Dialect = Database['dialect'];

/** Each row of `table` whose `columns` are set names a row of `parent`. */
export interface Reference {
  table: string;
  columns: string[];
  parent: string;
  parentColumns: string[];
}

const TABLES = {
  sqlite: `SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite_%'`,
  postgres: 'SELECT tablename AS name FROM pg_tables WHERE schemaname = current_schema()',
};

/** One row for each pair of columns. SQLite names no parent column where it is the primary key. */
const FOREIGN_KEYS = {
  sqlite: `
    SELECT t.name || f.id AS id, t.name AS "table", f."from" AS "column", f."table" AS parent,
      coalesce(f."to", (SELECT name FROM pragma_table_info(f."table") WHERE pk = f.seq + 1)) AS "to"
    FROM sqlite_schema t, pragma_foreign_key_list(t.name) f WHERE t.type = 'table'`,
  postgres: `
    SELECT c.oid::text AS id, c.conrelid::regclass::text AS "table", own.attname AS "column",
      c.confrelid::regclass::text AS parent, other.attname AS "to"
    FROM pg_constraint c
    CROSS JOIN unnest(c.conkey, c.confkey) AS pair (own, other)
    JOIN pg_attribute own ON (own.attrelid, own.attnum) = (c.conrelid, pair.own)
    JOIN pg_attribute other ON (other.attrelid, other.attnum) = (c.confrelid, pair.other)
    JOIN pg_namespace n ON n.oid = c.connamespace
    WHERE c.contype = 'f' AND n.nspname = current_schema()`,
};

export async function tablesOf(sql: Sql, dialect: Dialect): Promise<string[]> {
  const { rows } = await raw.raw<{ name: string }>(TABLES[dialect]).execute(sql);
  return rows.map(({ name }) => name).sort();
}

export async function foreignKeysOf(sql: Sql, dialect: Dialect): Promise<Reference[]> {
  type Pair = Record<'id' | 'table' | 'column' | 'parent' | 'to', string>;
  const { rows } = await raw.raw<Pair>(FOREIGN_KEYS[dialect]).execute(sql);
  const references = new Map<string, Reference>();
  for (const { id, table, column, parent, to } of rows) {
    const reference = references.get(id) ?? { table, columns: [], parent, parentColumns: [] };
    reference.columns.push(column);
    reference.parentColumns.push(to);
    references.set(id, reference);
  }
  return [...references.values()];
}
