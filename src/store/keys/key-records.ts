import type { UpdateObject } from 'kysely';
import type { ContextBinding } from '../context/binding.ts';
import type { Sql } from '../database/database.ts';
import type { Context } from '../host/contexts.ts';
import { HostValues } from '../host/host-values.ts';
import { toFlag } from '../tables/flag.ts';
import type { Tables } from '../tables.ts';
import { HostKeys } from './host-keys.ts';
import { Resealing } from './resealing.ts';
import { KeySlots } from './slots.ts';

/** Who holds one context's keys. */
export class KeyRecords {
  readonly slots: KeySlots;
  readonly resealing: Resealing;
  readonly host: { keys: HostKeys; values: HostValues };

  constructor(
    private readonly sql: Sql,
    private readonly binding: ContextBinding,
  ) {
    this.slots = new KeySlots(sql, binding.contextId, binding.now);
    this.resealing = new Resealing(sql, binding);
    this.host = { keys: new HostKeys(sql), values: new HostValues(sql) };
  }

  /** From this commit on, no request that holds the earlier keys can write, and no cache keeps them. */
  advanceGeneration(): Promise<void> {
    return this.#set({
      key_generation: (eb) => eb('key_generation', '+', 1),
      epoch: (eb) => eb('epoch', '+', 1),
    });
  }

  setCustody(custody: Context['custody']): Promise<void> {
    return this.#set({ custody });
  }

  setLocked(isLocked: boolean): Promise<void> {
    return this.#set({ is_locked: toFlag(isLocked) });
  }

  async #set(columns: UpdateObject<Tables, 'contexts'>): Promise<void> {
    await this.sql
      .updateTable('contexts')
      .set(columns)
      .where('id', '=', this.binding.contextId)
      .execute();
  }
}
