import type { Sql } from '../database/database.ts';

const BLOCKS_PER_DROP = 64;

/** Which models' vectors are still wanted. A model was last used when any of its blocks was. */
export class VectorModels {
  constructor(private readonly sql: Sql) {}

  async markUsed(model: string, now: number): Promise<void> {
    const newest = this.sql
      .selectFrom('index_vectors')
      .select((eb) => eb.fn.max('position').as('position'))
      .where('model', '=', model);
    await this.sql
      .updateTable('index_vectors')
      .set({ used_at: now })
      .where('position', '=', newest)
      .execute();
  }

  /** Drops some blocks of the models that have not been used since then. False if none were left. */
  async dropUnusedSince(time: number): Promise<boolean> {
    const used = this.sql.selectFrom('index_vectors').select('model').where('used_at', '>=', time);
    const blocks = this.sql
      .selectFrom('index_vectors')
      .select('position')
      .where('model', 'not in', used)
      .limit(BLOCKS_PER_DROP);
    const { numDeletedRows } = await this.sql
      .deleteFrom('index_vectors')
      .where('position', 'in', blocks)
      .executeTakeFirstOrThrow();
    return numDeletedRows > 0;
  }
}
