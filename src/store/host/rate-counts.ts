import type { Sql } from '../database/database.ts';
import { precompiled } from '../database/precompiled.ts';

export interface RateCount {
  uses: number;
  resetsAt: number;
}

const addUses = precompiled(
  (sql, { key, uses, resetsAt, now }: RateCount & { key: string; now: number }) =>
    sql
      .insertInto('rate_counts')
      .values({ key, uses, resets_at: resetsAt })
      .onConflict((conflict) =>
        conflict.column('key').doUpdateSet((eb) => {
          const isOver = eb.case().when('rate_counts.resets_at', '<=', now);
          return {
            uses: isOver
              .then(eb.ref('excluded.uses'))
              .else(eb('rate_counts.uses', '+', eb.ref('excluded.uses')))
              .end(),
            resets_at: isOver
              .then(eb.ref('excluded.resets_at'))
              .else(eb.ref('rate_counts.resets_at'))
              .end(),
          };
        }),
      )
      .returning(['uses', 'resets_at as resetsAt']),
);

/** What all nodes together have counted against each rate limit. */
export class RateCounts {
  constructor(private readonly sql: Sql) {}

  /** One statement, which needs no transaction. `resetsAt` applies if it begins a new count. */
  async add(key: string, more: RateCount, now: number): Promise<RateCount> {
    const [total = more] = await addUses(this.sql, { key, ...more, now });
    return total;
  }

  async removeExpired(now: number): Promise<void> {
    await this.sql.deleteFrom('rate_counts').where('resets_at', '<=', now).execute();
  }
}
