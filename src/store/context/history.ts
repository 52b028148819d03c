import { isPastExpiry } from '../../pcp/page-summary.ts';
import type { Sql } from '../database/database.ts';
import { type ContextBinding, isVisible } from './binding.ts';
import { unlessDamaged } from './damage.ts';
import { currentPages, viewOf } from './page-queries.ts';
import { digestPath, type Page } from './page-sealing.ts';
import { openVisiblePage } from './visible-pages.ts';

const PAGES_PER_READ = 128;

/** Where a restore brought a page without its history, its oldest state stands in. */
function isStandIn({ frontmatter }: Page, instant: number): boolean {
  return Date.parse(frontmatter.updated) > instant;
}

/**
 * Pages as they stood at one instant, under today's rules: the caller must be able to read both that
 * state and the page as it is now. So a deleted page has no past (PCP §8.10).
 */
export class HistoryRecords {
  constructor(
    private readonly sql: Sql,
    private readonly binding: ContextBinding,
    private readonly instant: number,
  ) {}

  async byKeys(keys: readonly number[]): Promise<Page[]> {
    return keys.length > 0
      ? this.#open(await this.#states().where('key', 'in', keys).execute())
      : [];
  }

  async byId(id: string): Promise<Page | undefined> {
    return this.#open(await this.#states().where('id', '=', id).execute())[0];
  }

  /** The page that lay there then. Only a current path has a digest, so an earlier one is sought. */
  async byPath(path: string): Promise<Page | undefined> {
    const digest = digestPath(this.binding.keys, path);
    const [holder] = this.#open(await this.#states().where('path_digest', '=', digest).execute());
    if (holder?.path === path) {
      return holder;
    }
    for await (const page of this.formerStates(0)) {
      if (page.path === path) {
        return page;
      }
    }
    return undefined;
  }

  /** Those that have since been changed, as far as that happened after this change. */
  async *formerStates(afterChange: number): AsyncGenerator<Page> {
    for (let after: number | undefined = afterChange; after !== undefined; ) {
      const rows: StateRow[] = await this.#states()
        .where('page_key', 'is not', null)
        .where('last_change', '>', after)
        .orderBy('last_change')
        .limit(PAGES_PER_READ)
        .execute();
      yield* this.#open(rows);
      after = rows[PAGES_PER_READ - 1]?.last_change;
    }
  }

  /** For each page, the first of its states that had not yet ended. */
  #states() {
    const { contextId, visibility } = this.binding;
    const pages = currentPages(this.sql, viewOf(this.binding))
      .select(['id', 'path_digest', 'last_change'])
      .where('sealed', 'is not', null);
    return this.sql
      .selectFrom(pages.as('page'))
      .leftJoin('page_versions', (join) =>
        join
          .on('page_versions.context_id', '=', contextId)
          .onRef('page_versions.page_key', '=', 'page.key')
          .on('page_versions.version', '=', (eb) =>
            eb
              .selectFrom('page_versions as other')
              .select(({ fn }) => fn.min('other.version').as('version'))
              .where('other.context_id', '=', contextId)
              .whereRef('other.page_key', '=', 'page.key')
              .where('other.current_until', '>', this.instant),
          ),
      )
      .where((eb) => eb('page_key', 'is', null).or(isVisible('page_versions', visibility)))
      .select(({ fn }) => [
        'key',
        'last_change',
        fn.coalesce('page_versions.version', 'page.version').as('version'),
        fn.coalesce('page_versions.sealed', 'page.sealed').as('sealed'),
      ]);
  }

  /** Leaves out a state that had not yet begun, has expired since, or is damaged. */
  #open(rows: readonly StateRow[]): Page[] {
    return rows
      .flatMap((row) => unlessDamaged(() => openVisiblePage(this.binding, row)) ?? [])
      .filter((page) => {
        const { updated, recorded_at = updated } = page.frontmatter;
        const hasExpired = isPastExpiry(page.frontmatter, this.binding.now);
        const isRecorded = Date.parse(recorded_at) <= this.instant;
        return isRecorded && !hasExpired && (page.version === 1 || !isStandIn(page, this.instant));
      });
  }
}

interface StateRow {
  key: number;
  last_change: number;
  version: number;
  sealed: Buffer;
}
