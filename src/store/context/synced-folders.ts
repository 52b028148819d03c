import type { Sql } from '../database/database.ts';
import type { ContextBinding } from './binding.ts';

/** Where this context has been synced to. A path can be telling, so only its digest is kept. */
export class SyncedFolderRecords {
  constructor(
    private readonly sql: Sql,
    private readonly binding: ContextBinding,
  ) {}

  async has(path: string): Promise<boolean> {
    const row = await this.sql
      .selectFrom('synced_folders')
      .select('digest')
      .where((eb) => eb.and(this.#rowOf(path)))
      .executeTakeFirst();
    return row !== undefined;
  }

  async add(path: string): Promise<void> {
    await this.sql
      .insertInto('synced_folders')
      .values(this.#rowOf(path))
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }

  #rowOf(path: string) {
    const { contextId, keys } = this.binding;
    return { context_id: contextId, digest: keys.digest('synced-folder', path) };
  }
}
