import { sql as raw, type Selectable } from 'kysely';
import { DamagedDataError, HEADER_BYTES, KEY_ID_BYTES, keyIdPrefix } from '../../keys/cipher.ts';
import type { ContextBinding } from '../context/binding.ts';
import { CHAT_ENDPOINT_IDENTITY } from '../context/consolidation.ts';
import type { Sql } from '../database/database.ts';
import type { Tables } from '../tables.ts';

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
  /** As the table's own records name a row when they seal it. */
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
    identity: (row) => `page/${row.key}/${row.version}`,
  },
  page_versions: {
    column: 'sealed',
    primaryKey: ['page_key', 'version'],
    identity: (row) => `page/${row.page_key}/${row.version}`,
  },
  proposals: { column: 'sealed', primaryKey: ['id'], identity: (row) => `proposal/${row.id}` },
  partitions: {
    column: 'sealed',
    primaryKey: ['name'],
    identity: (row) => `partition/${row.name}`,
  },
  profile_documents: {
    column: 'sealed',
    primaryKey: ['namespace'],
    identity: (row) => `profile/${row.namespace}`,
  },
  profile_extensions: {
    column: 'sealed_schema',
    primaryKey: ['namespace'],
    identity: (row) => `profile-schema/${row.namespace}`,
  },
  profile_changes: {
    column: 'sealed',
    primaryKey: ['position'],
    identity: (row) => `profile-change/${row.position}`,
  },
  chat_endpoints: {
    column: 'sealed',
    primaryKey: ['context_id'],
    identity: () => CHAT_ENDPOINT_IDENTITY,
  },
  connections: { column: 'sealed', primaryKey: ['id'], identity: (row) => `connection/${row.id}` },
  connection_credentials: {
    column: 'sealed',
    primaryKey: ['id'],
    identity: (row) => `connection-credentials/${row.id}`,
  },
  files: { column: 'sealed', primaryKey: ['id'], identity: (row) => `file/${row.id}` },
  file_chunks: {
    column: 'sealed',
    primaryKey: ['file_id', 'position'],
    identity: (row) => `file/${row.file_id}/${row.position}`,
    perBatch: 4,
  },
  index_segments: {
    column: 'sealed',
    primaryKey: ['format', 'last_change'],
    identity: (row) => `segment/${row.format}/${row.after_change}/${row.last_change}`,
    perBatch: 1,
  },
  index_vectors: {
    column: 'sealed',
    primaryKey: ['position'],
    identity: (row) => `vectors/${row.model}`,
    perBatch: 8,
  },
};

export const SEALED_TABLES = Object.keys(LAYOUTS) as SealedTable[];

/** A row's value under the newest key, ready to be stored. */
export interface Resealed {
  table: SealedTable;
  primaryKey: unknown[];
  /** The key id and nonce of the value that it replaces. */
  replaces: Buffer;
  /** Absent where the stored value is damaged. */
  sealed?: Buffer;
}

/** Moves a context's rows from the keys that a rotation retires to their successors. */
export class Resealing {
  constructor(
    private readonly sql: Sql,
    private readonly binding: ContextBinding,
  ) {}

  /** The next rows after `last` that are under a retiring key. It needs no lock. */
  async next<Table extends SealedTable>(table: Table, last?: Resealed): Promise<Resealed[]> {
    const { contextId, keys } = this.binding;
    const { column, primaryKey, identity, perBatch = 64 }: Layout<Table> = LAYOUTS[table];
    const retiring = keys.retiring().map(({ id }) => keyIdPrefix(id));
    const order = raw.join(primaryKey.map((name) => raw.ref(name)));
    const { rows } = await raw<Selectable<Tables[Table]> & Record<string, unknown>>`
      SELECT * FROM ${raw.table(table)}
      WHERE context_id = ${contextId}
        AND substr(${raw.ref(column)}, 1, ${raw.lit(KEY_ID_BYTES)}) IN (${raw.join(retiring)})
        ${last ? raw`AND (${order}) > (${raw.join(last.primaryKey)})` : raw``}
      ORDER BY ${order} LIMIT ${perBatch}`.execute(this.sql);

    return rows.map((row) => {
      const stored = row[column] as Buffer;
      return {
        table,
        primaryKey: primaryKey.map((name) => row[name]),
        replaces: stored.subarray(0, HEADER_BYTES),
        sealed: unlessDamaged(() => keys.reseal(identity(row), stored)),
      };
    });
  }

  /** Leaves alone a row that has been written since it was read. */
  async store({ table, primaryKey, replaces, sealed }: Required<Resealed>): Promise<void> {
    const layout = LAYOUTS[table];
    const column = raw.ref(layout.column);
    const keyColumns = raw.join(layout.primaryKey.map((name) => raw.ref(name)));
    await raw`
      UPDATE ${raw.table(table)} SET ${column} = ${sealed}
      WHERE context_id = ${this.binding.contextId}
        AND (${keyColumns}) = (${raw.join(primaryKey)})
        AND substr(${column}, 1, ${raw.lit(HEADER_BYTES)}) = ${replaces}`.execute(this.sql);
  }
}

function unlessDamaged(reseal: () => Buffer): Buffer | undefined {
  try {
    return reseal();
  } catch (error) {
    if (error instanceof DamagedDataError) {
      return undefined;
    }
    throw error;
  }
}
