import type { Uses } from '../context/page-uses.ts';
import type { Sql } from '../database/database.ts';

/** Adds to the counts of use. They are stored after their requests have ended, without keys. */
export class PageUseChanges {
  constructor(private readonly sql: Sql) {}

  async add(contextId: string, uses: ReadonlyMap<number, Uses>): Promise<void> {
    // Takes the context's lock, so that a page that is being erased gets no new row.
    await this.sql
      .updateTable('contexts')
      .set((eb) => ({ epoch: eb.ref('epoch') }))
      .where('id', '=', contextId)
      .execute();
    const pages = await this.sql
      .selectFrom('pages')
      .select('key')
      .where('context_id', '=', contextId)
      .where('key', 'in', [...uses.keys()])
      .where('sealed', 'is not', null)
      .execute();
    const rows = pages.map(({ key }) => {
      const { count, lastAt } = uses.get(key) as Uses;
      return { context_id: contextId, page_key: key, uses: count, last_used_at: lastAt };
    });
    if (rows.length === 0) {
      return;
    }
    await this.sql
      .insertInto('page_uses')
      .values(rows)
      .onConflict((conflict) =>
        conflict.columns(['context_id', 'page_key']).doUpdateSet((eb) => ({
          uses: eb('page_uses.uses', '+', eb.ref('excluded.uses')),
          last_used_at: eb.ref('excluded.last_used_at'),
        })),
      )
      .execute();
  }
}
