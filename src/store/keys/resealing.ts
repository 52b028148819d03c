import { sql as raw } from 'kysely';
import { HEADER_BYTES, KEY_ID_BYTES, keyIdPrefix } from '../../keys/cipher.ts';
import type { ContextBinding } from '../context/binding.ts';
import { unlessDamaged } from '../context/damage.ts';
import type { Sql } from '../database/database.ts';
import {
  isAt,
  type RowAddress,
  type SealedTable,
  sealedColumnOf,
  sealedRows,
} from './sealed-rows.ts';

/** A row's value under the newest key, ready to be stored. */
export interface Resealed extends RowAddress {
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

  /** The next rows that are under a retiring key. It needs no lock. */
  async next(table: SealedTable, after?: Resealed): Promise<Resealed[]> {
    const { contextId, keys } = this.binding;
    const retiring = keys.retiring().map(({ id }) => keyIdPrefix(id));
    const keyId = raw`substr(${sealedColumnOf(table)}, 1, ${raw.lit(KEY_ID_BYTES)})`;
    const where = raw`${keyId} IN (${raw.join(retiring)})`;
    const rows = await sealedRows(this.sql, contextId, table, { after, where });
    return rows.map(({ primaryKey, identity, sealed }) => ({
      table,
      primaryKey,
      replaces: sealed.subarray(0, HEADER_BYTES),
      sealed: unlessDamaged(() => keys.reseal(identity, sealed)),
    }));
  }

  /** Leaves alone a row that has been written since it was read. */
  async store(row: Required<Resealed>): Promise<void> {
    const column = sealedColumnOf(row.table);
    await raw`
      UPDATE ${raw.table(row.table)} SET ${column} = ${row.sealed}
      WHERE context_id = ${this.binding.contextId} AND ${isAt(row)}
        AND substr(${column}, 1, ${raw.lit(HEADER_BYTES)}) = ${row.replaces}`.execute(this.sql);
  }
}
