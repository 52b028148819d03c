import { type RawBuilder, sql as raw, type Selectable } from 'kysely';
import type { Sql } from '../database/database.ts';
import type { Tables } from '../tables.ts';
import { identityOf } from './identities.ts';

type SealedColumn<Table extends keyof Tables> = keyof Tables[Table] & `sealed${string}`;

/** Those of providers are left out: the metadata key seals them. */
export type SealedTable = Exclude<
  { [Table in keyof Tables]: [SealedColumn<Table>] extends [never] ? never : Table }[keyof Tables],
  'providers' | 'provider_attempts'
>;

interface Layout<Table extends SealedTable> {
  column: SealedColumn<Table>;
  /** Within a context. */
  primaryKey: readonly (keyof Tables[Table] & string)[];
  identity(row: Selectable<Tables[Table]>): string;
  /** Fewer where rows are large. */
  perBatch?: number;
}

/**
 * The compiler refuses a table with a sealed column that is missing here. Pages come before their
 * versions, since an edit moves a page into history as it is.
 */
const LAYOUTS: { [Table in SealedTable]: Layout<Table> } = {
  pages: {
    column: 'sealed',
    primaryKey: ['key'],
    identity: (row) => identityOf.page(row.key, row.version),
  },
  page_versions: {
    column: 'sealed',
    primaryKey: ['page_key', 'version'],
    identity: (row) => identityOf.page(row.page_key, row.version),
  },
  proposals: {
    column: 'sealed',
    primaryKey: ['id'],
    identity: (row) => identityOf.proposal(row.id),
  },
  partitions: {
    column: 'sealed',
    primaryKey: ['name'],
    identity: (row) => identityOf.partition(row.name),
  },
  profile_documents: {
    column: 'sealed',
    primaryKey: ['namespace'],
    identity: (row) => identityOf.profile(row.namespace),
  },
  profile_extensions: {
    column: 'sealed_schema',
    primaryKey: ['namespace'],
    identity: (row) => identityOf.profileSchema(row.namespace),
  },
  profile_changes: {
    column: 'sealed',
    primaryKey: ['position'],
    identity: (row) => identityOf.profileChange(row.position),
  },
  chat_endpoints: {
    column: 'sealed',
    primaryKey: ['context_id'],
    identity: () => identityOf.chatEndpoint(),
  },
  connections: {
    column: 'sealed',
    primaryKey: ['id'],
    identity: (row) => identityOf.connection(row.id),
  },
  connection_credentials: {
    column: 'sealed',
    primaryKey: ['id'],
    identity: (row) => identityOf.credentials(row.id),
  },
  files: { column: 'sealed', primaryKey: ['id'], identity: (row) => identityOf.file(row.id) },
  file_chunks: {
    column: 'sealed',
    primaryKey: ['file_id', 'position'],
    identity: (row) => identityOf.fileChunk(row.file_id, row.position),
    perBatch: 4,
  },
  index_segments: {
    column: 'sealed',
    primaryKey: ['format', 'last_change'],
    identity: (row) =>
      identityOf.segment(row.format, { after: row.after_change, last: row.last_change }),
    perBatch: 1,
  },
  index_vectors: {
    column: 'sealed',
    primaryKey: ['position'],
    identity: (row) => identityOf.vectors(row.model),
    perBatch: 8,
  },
};

export const SEALED_TABLES = Object.keys(LAYOUTS) as SealedTable[];

export interface RowAddress<Table extends SealedTable = SealedTable> {
  table: Table;
  primaryKey: unknown[];
}

export interface SealedRow<Table extends SealedTable = SealedTable> extends RowAddress<Table> {
  identity: string;
  sealed: Buffer;
  columns: Selectable<Tables[Table]>;
}

export function sealedColumnOf(table: SealedTable): RawBuilder<Buffer> {
  return raw.ref(LAYOUTS[table].column);
}

function primaryKeyOf(table: SealedTable): RawBuilder<unknown> {
  return raw.join(LAYOUTS[table].primaryKey.map((name) => raw.ref(name)));
}

/** Within a context. */
export function isAt({ table, primaryKey }: RowAddress): RawBuilder<unknown> {
  return raw`(${primaryKeyOf(table)}) = (${raw.join(primaryKey)})`;
}

/** The next batch of a context's rows that should have something sealed, whoever may see them. */
export async function sealedRows<Table extends SealedTable>(
  sql: Sql,
  contextId: string,
  table: Table,
  { after, where = raw`TRUE` }: { after?: RowAddress; where?: RawBuilder<unknown> },
): Promise<SealedRow<Table>[]> {
  const { column, primaryKey, identity, perBatch = 64 }: Layout<Table> = LAYOUTS[table];
  // Only a deleted page may be without its content.
  const isDue = table === 'pages' ? raw`deleted_at IS NULL` : raw`FALSE`;
  const { rows } = await raw<Selectable<Tables[Table]> & Record<string, unknown>>`
    SELECT * FROM ${raw.table(table)}
    WHERE context_id = ${contextId} AND (${sealedColumnOf(table)} IS NOT NULL OR ${isDue}) AND ${where}
      ${after ? raw`AND (${primaryKeyOf(table)}) > (${raw.join(after.primaryKey)})` : raw``}
    ORDER BY ${primaryKeyOf(table)} LIMIT ${perBatch}`.execute(sql);

  return rows.map((row) => ({
    table,
    primaryKey: primaryKey.map((name) => row[name]),
    identity: identity(row),
    sealed: row[column] as Buffer,
    columns: row,
  }));
}
