import type { Sql } from '../database/database.ts';
import { RateCounts } from './rate-counts.ts';

/** Nobody else takes it before `until`, so the two together also tell whose it is. */
export interface HeldPlace {
  key: string;
  until: number;
}

/** Numbered places that all nodes share. Each is a rate count of one, held by whoever began it. */
export class HeldPlaces {
  constructor(private readonly sql: Sql) {}

  /** Undefined if all `count` places of that name are held. */
  async take(
    name: string,
    count: number,
    now: number,
    until: number,
  ): Promise<HeldPlace | undefined> {
    const keys = Array.from({ length: count }, (_, number) => `${name} ${number}`);
    const rows = await this.sql
      .selectFrom('rate_counts')
      .select('key')
      .where('key', 'in', keys)
      .where('resets_at', '>', now)
      .execute();
    const held = new Set(rows.map(({ key }) => key));
    for (const key of keys.filter((candidate) => !held.has(candidate))) {
      const { uses } = await new RateCounts(this.sql).add(key, { uses: 1, resetsAt: until }, now);
      if (uses === 1) {
        return { key, until };
      }
    }
    return undefined;
  }

  /** Undefined if it has been lost. */
  prolong(place: HeldPlace, until: number): Promise<HeldPlace | undefined> {
    return this.sql
      .updateTable('rate_counts')
      .set({ resets_at: until })
      .where('key', '=', place.key)
      .where('resets_at', '=', place.until)
      .returning(['key', 'resets_at as until'])
      .executeTakeFirst();
  }

  async giveBack({ key, until }: HeldPlace): Promise<void> {
    await this.sql
      .deleteFrom('rate_counts')
      .where('key', '=', key)
      .where('resets_at', '=', until)
      .execute();
  }
}
