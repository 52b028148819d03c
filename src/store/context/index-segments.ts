import type { Sql } from '../database/database.ts';
import { identityOf } from '../keys/identities.ts';
import type { ContextBinding } from './binding.ts';
import { holdsAny, packPageKeys } from './index-page-keys.ts';

/** A stretch of the change log: the changes beyond `after`, up to and including `last`. */
export interface ChangeRange {
  after: number;
  last: number;
}

/** The stored segments of the keyword index. `format` is the version of what made them. */
export class IndexSegments {
  constructor(
    private readonly sql: Sql,
    private readonly binding: ContextBinding,
  ) {}

  /** In order. Ranges may overlap, since each process cuts its own, and may leave gaps. */
  ranges(format: number): Promise<ChangeRange[]> {
    return this.#all()
      .select(['after_change as after', 'last_change as last'])
      .where('format', '=', format)
      .orderBy('last_change')
      .execute();
  }

  /** Undefined once it has been merged away or forgotten. Throws `DamagedDataError`. */
  async open(format: number, range: ChangeRange): Promise<Buffer | undefined> {
    const row = await this.#all()
      .select('sealed')
      .where('format', '=', format)
      .where('after_change', '=', range.after)
      .where('last_change', '=', range.last)
      .executeTakeFirst();
    return row && this.binding.keys.open(identityOf.segment(format, range), row.sealed);
  }

  /** Stores a segment unless others cover its range, and drops those that it makes needless. */
  async save(
    format: number,
    range: ChangeRange,
    content: { pageKeys: Iterable<number>; bytes: Buffer },
  ): Promise<void> {
    const stored = await this.ranges(format);
    const needed = fewestCovering([...stored, range]);
    for (const other of stored.filter((candidate) => !needed.includes(candidate))) {
      await this.discard(format, other);
    }
    if (needed.includes(range)) {
      await this.#delete().where('format', '<', format).execute();
      await this.sql
        .insertInto('index_segments')
        .values({
          context_id: this.binding.contextId,
          format,
          after_change: range.after,
          last_change: range.last,
          page_keys: packPageKeys(content.pageKeys),
          sealed: this.binding.keys.seal(identityOf.segment(format, range), content.bytes),
        })
        .execute();
    }
  }

  async discard(format: number, range: Pick<ChangeRange, 'last'>): Promise<void> {
    await this.#delete()
      .where('format', '=', format)
      .where('last_change', '=', range.last)
      .execute();
  }

  /** The gaps that this leaves are rebuilt from pages. */
  async forget(pageKeys: ReadonlySet<number>): Promise<void> {
    const rows = await this.#all().select(['format', 'last_change as last', 'page_keys']).execute();
    for (const row of rows.filter(({ page_keys }) => holdsAny(page_keys, pageKeys))) {
      await this.discard(row.format, row);
    }
  }

  #all() {
    return this.sql.selectFrom('index_segments').where('context_id', '=', this.binding.contextId);
  }

  #delete() {
    return this.sql.deleteFrom('index_segments').where('context_id', '=', this.binding.contextId);
  }
}

/** Of equal ranges the first is kept. */
function fewestCovering(ranges: readonly ChangeRange[]): ChangeRange[] {
  const chain: ChangeRange[] = [];
  for (const range of ranges.toSorted((a, b) => a.after - b.after || b.last - a.last)) {
    if (range.last <= (chain.at(-1)?.last ?? 0)) {
      continue;
    }
    const beforePrevious = chain.at(-2);
    if (beforePrevious && range.after <= beforePrevious.last) {
      chain.pop();
    }
    chain.push(range);
  }
  return chain;
}
