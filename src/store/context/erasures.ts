import type { Sql } from '../database/database.ts';
import type { ContextBinding } from './binding.ts';

/** What is known of an erased page. Each part is enough to keep an import from bringing it back. */
export interface Remains {
  /** Of the page's file, or of the record that it was imported from. */
  sha256s: readonly string[];
  path?: string;
  body?: string;
  /** Only of a page that goes whole. An edited copy of its file still carries it. */
  id?: string;
}

/** Receipts (PCP §8.9.3) and tombstones (§8.9.5). Neither holds content. */
export class ErasureRecords {
  constructor(
    private readonly sql: Sql,
    private readonly binding: ContextBinding,
  ) {}

  /** Each as its line of JSON, oldest first, so that an export repeats a restored one exactly. */
  async receipts(): Promise<string[]> {
    const rows = await this.sql
      .selectFrom('erasure_receipts')
      .select('receipt')
      .where('context_id', '=', this.binding.contextId)
      .orderBy('position')
      .execute();
    return rows.map(({ receipt }) => receipt);
  }

  async saveReceipt(id: string, receipt: string): Promise<void> {
    await this.sql
      .insertInto('erasure_receipts')
      .values({ context_id: this.binding.contextId, id, receipt })
      .onConflict((conflict) => conflict.columns(['context_id', 'id']).doUpdateSet({ receipt }))
      .execute();
  }

  async bury(remains: Remains): Promise<void> {
    const { contextId } = this.binding;
    const digests = this.#digestsOf(remains);
    if (digests.length === 0) {
      return;
    }
    await this.sql
      .insertInto('tombstones')
      .values(digests.map((digest) => ({ context_id: contextId, digest })))
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }

  async isBuried(remains: Remains): Promise<boolean> {
    const row = await this.sql
      .selectFrom('tombstones')
      .select('digest')
      .where('context_id', '=', this.binding.contextId)
      .where('digest', 'in', this.#digestsOf(remains))
      .executeTakeFirst();
    return row !== undefined;
  }

  #digestsOf({ sha256s, path, body, id }: Remains): Buffer[] {
    const { keys } = this.binding;
    return [
      ...(path ? [keys.digest('erased-text', `${path.toLowerCase()}\n${body}`)] : []),
      ...(id ? [keys.digest('erased-id', id)] : []),
      ...sha256s.map((sha256) => keys.digest('erased-file', sha256)),
    ];
  }
}
