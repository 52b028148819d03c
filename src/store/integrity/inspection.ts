import { DamagedDataError } from '../../keys/cipher.ts';
import { PcpError } from '../../pcp/errors.ts';
import { AUDIT_ROW, type AuditRow, soundEntry } from '../context/audit-rows.ts';
import type { ContextBinding } from '../context/binding.ts';
import { DAMAGED, orDamaged } from '../context/damage.ts';
import { ProviderRecords } from '../context/provider.ts';
import { inBatches } from '../database/batches.ts';
import type { Sql } from '../database/database.ts';
import {
  isAt,
  type RowAddress,
  SEALED_TABLES,
  type SealedRow,
  type SealedTable,
  sealedRows,
} from '../keys/sealed-rows.ts';
import { correctionsFor } from './labels.ts';

/** A sealed row that is not as it was written. It holds nothing sealed, so many fit in memory. */
export interface RowDamage extends RowAddress {
  /** The readable name that people know the row by, if it has one. */
  name?: string;
  /** The sealed value opens, and it is the readable columns beside it that are wrong. */
  mislabelled: boolean;
}

export type Damage = RowDamage | { table: 'audit_entries'; row: AuditRow } | { table: 'providers' };

export type DamagedRow = { [Table in SealedTable]: SealedRow<Table> }[SealedTable] & {
  corrections?: Record<string, unknown>;
};

/** Opens every row of a context, whoever may see it. What it opens does not leave it. */
export class Inspection {
  constructor(
    private readonly sql: Sql,
    private readonly binding: ContextBinding,
  ) {}

  /** Gives one value for each row, which is undefined for a sound one. It needs no lock. */
  async *rows(): AsyncGenerator<Damage | undefined> {
    for (const table of SEALED_TABLES) {
      yield* this.#rowsOf(table);
    }
    yield* this.#auditEntries();
    const provider = new ProviderRecords(this.sql, this.binding);
    if (await provider.current()) {
      const secret = await orDamaged(() => provider.clientSecret());
      yield secret === DAMAGED ? { table: 'providers' } : undefined;
    }
  }

  /** The same row as it is now. Undefined if it has been rewritten or removed since. */
  async again(found: RowDamage): Promise<DamagedRow | undefined> {
    const [row] = await sealedRows(this.sql, this.binding.contextId, found.table, {
      where: isAt(found),
    });
    return row && this.#inspect(row);
  }

  async *#rowsOf(table: SealedTable): AsyncGenerator<RowDamage | undefined> {
    const { contextId } = this.binding;
    const rows = inBatches<SealedRow>((after) => sealedRows(this.sql, contextId, table, { after }));
    for await (const row of rows) {
      const damaged = await this.#inspect(row);
      yield damaged && summarize(damaged);
    }
  }

  async #inspect(row: SealedRow): Promise<DamagedRow | undefined> {
    const plain = await this.#open(row);
    if (!plain || (row.table === 'files' && (await this.#lacksChunks(row, plain)))) {
      return row as DamagedRow;
    }
    const corrections = correctionsFor(this.binding.keys, row, plain);
    return Object.keys(corrections).length > 0
      ? { ...(row as DamagedRow), corrections }
      : undefined;
  }

  async #open({ identity, sealed }: SealedRow): Promise<Buffer | undefined> {
    try {
      return this.binding.keys.open(identity, sealed);
    } catch (error) {
      // A row from elsewhere can name a key that this context would get by its next rotation.
      const namesNextKey = error instanceof PcpError && error.code === 'locked';
      if (error instanceof DamagedDataError || (namesNextKey && (await this.#holdsEveryKey()))) {
        return undefined;
      }
      throw error;
    }
  }

  async #holdsEveryKey(): Promise<boolean> {
    const { contextId, keyGeneration, keys } = this.binding;
    const context = await this.sql
      .selectFrom('contexts')
      .select('key_generation')
      .where('id', '=', contextId)
      .executeTakeFirst();
    return context?.key_generation === keyGeneration && keys.all().every((key) => key.material);
  }

  /** Counted from the file's row, so that one which was removed meanwhile lacks nothing. */
  async #lacksChunks({ primaryKey: [id] }: SealedRow, plain: Buffer): Promise<boolean> {
    const context_id = this.binding.contextId;
    const chunks = this.sql
      .selectFrom('file_chunks')
      .select((eb) => eb.fn.countAll<number>().as('count'))
      .where((eb) => eb.and({ context_id, file_id: String(id) }));
    const file = await this.sql
      .selectFrom('files')
      .select(chunks.as('chunks'))
      .where((eb) => eb.and({ context_id, id: String(id) }))
      .executeTakeFirst();
    return file !== undefined && file.chunks !== JSON.parse(plain.toString()).chunks;
  }

  async *#auditEntries(): AsyncGenerator<Damage | undefined> {
    const query = this.sql
      .selectFrom('audit_entries')
      .select(AUDIT_ROW)
      .where('context_id', '=', this.binding.contextId)
      .orderBy('position')
      .limit(1000);
    const rows = inBatches<AuditRow>((last) =>
      query.where('position', '>', last?.position ?? 0).execute(),
    );
    for await (const row of rows) {
      yield soundEntry(row) ? undefined : { table: 'audit_entries', row };
    }
  }
}

function summarize({ table, primaryKey, columns, corrections }: DamagedRow): RowDamage {
  const names: Partial<Record<'id' | 'name' | 'namespace' | 'file_id', string | null>> & object = {
    ...columns,
  };
  const name = names.id ?? names.name ?? names.namespace ?? names.file_id ?? undefined;
  return { table, primaryKey, name, mislabelled: corrections !== undefined };
}
