import type { Sql } from '../database/database.ts';
import type { ContextBinding } from './binding.ts';
import { insertPage } from './page-queries.ts';
import { columnsOf, type Page } from './page-sealing.ts';
import { dropPagesAfter, dropStaged, isPublished } from './staged.ts';

const PAGES_PER_DROP = 200;

/** Lets a restore write in many short transactions what then appears in one. */
export class StagingRecords {
  constructor(
    private readonly sql: Sql,
    private readonly binding: ContextBinding,
  ) {}

  /** Deleted and expired ones count until they are purged. */
  async holdsPages(): Promise<boolean> {
    const { contextId } = this.binding;
    const row = await this.#pages()
      .select('key')
      .where('sealed', 'is not', null)
      .where(isPublished(contextId))
      .limit(1)
      .executeTakeFirst();
    return row !== undefined;
  }

  /** The restore that is under way, if any, and the key after which its pages lie. */
  state(): Promise<{ staging: string | null; lastChange: number }> {
    return this.sql
      .selectFrom('contexts')
      .select(['staging', 'last_change as lastChange'])
      .where('id', '=', this.binding.contextId)
      .executeTakeFirstOrThrow();
  }

  async begin(staging: string): Promise<void> {
    await this.drop();
    await this.#context().set({ staging }).execute();
  }

  async addPage(page: Page): Promise<void> {
    const { contextId, keys } = this.binding;
    await insertPage(this.sql, {
      ...columnsOf(keys, page),
      context_id: contextId,
      key: page.key,
      last_change: page.key,
    });
  }

  async addVersion(state: Page, currentUntil: number): Promise<void> {
    const { version, partition, sensitive, updated_at, sealed } = columnsOf(
      this.binding.keys,
      state,
    );
    await this.sql
      .insertInto('page_versions')
      .values({
        context_id: this.binding.contextId,
        page_key: state.key,
        version,
        partition,
        sensitive,
        current_from: updated_at,
        current_until: currentUntil,
        sealed,
      })
      .execute();
  }

  async countPagesAfter(key: number): Promise<number> {
    const { count } = await this.#pages()
      .select((eb) => eb.fn.countAll<number>().as('count'))
      .where('key', '>', key)
      .executeTakeFirstOrThrow();
    return count;
  }

  async publish(): Promise<void> {
    const lastKey = await this.#lastKey();
    const { lastChange } = await this.state();
    await this.#context()
      .set({ staging: null, last_change: Math.max(lastChange, lastKey) })
      .set((eb) => ({ epoch: eb('epoch', '+', 1) }))
      .execute();
  }

  async drop(): Promise<void> {
    const { staging, lastChange } = await this.state();
    if (staging !== null) {
      await dropStaged(this.sql, this.binding.contextId, staging, lastChange);
    }
  }

  /** As `drop`, a short part at a time. Returns whether more is left. */
  async dropSome(): Promise<boolean> {
    const after = (await this.#lastKey()) - PAGES_PER_DROP;
    const isLong = after > (await this.state()).lastChange;
    await (isLong ? dropPagesAfter(this.sql, this.binding.contextId, after) : this.drop());
    return isLong;
  }

  async #lastKey(): Promise<number> {
    const last = await this.#pages()
      .select('key')
      .orderBy('key', 'desc')
      .limit(1)
      .executeTakeFirst();
    return last?.key ?? 0;
  }

  #pages() {
    return this.sql.selectFrom('pages').where('context_id', '=', this.binding.contextId);
  }

  #context() {
    return this.sql.updateTable('contexts').where('id', '=', this.binding.contextId);
  }
}
