import type { Updateable } from 'kysely';
import { PcpError } from '../../pcp/errors.ts';
import { isApproved } from '../../pcp/page-summary.ts';
import type { Sql } from '../database/database.ts';
import { precompiled } from '../database/precompiled.ts';
import type { Tables } from '../tables.ts';
import type { ContextBinding } from './binding.ts';
import { insertPage } from './page-queries.ts';
import { columnsOf, digestPath, type Page, type PageContent } from './page-sealing.ts';
import { dropStaged, isPublished } from './staged.ts';

const selectHolder = precompiled((sql, path: { contextId: string; digest: Buffer }) =>
  sql
    .selectFrom('pages')
    .select(['key', 'expires_at', 'review_state'])
    .where('context_id', '=', path.contextId)
    .where('path_digest', '=', path.digest)
    .where(isPublished(path.contextId)),
);

const advanceLog = precompiled((sql, { contextId }: { contextId: string }) =>
  sql
    .updateTable('contexts')
    .set((eb) => ({ last_change: eb('last_change', '+', 1) }))
    .where('id', '=', contextId)
    .returning(['last_change', 'staging']),
);

/** Changes pages, under the context's lock. A `Page` comes from a read, so it is a visible one. */
export class PageChanges {
  constructor(
    private readonly sql: Sql,
    private readonly binding: ContextBinding,
  ) {}

  /**
   * Whether a path can be given to a page. That it is taken is all that a caller may learn of a
   * page that it cannot read (PCP §5.2.2). An expired or rejected page gives its path up here.
   */
  async claimPath(path: string): Promise<boolean> {
    const holder = await this.#holderOf(path);
    if (holder?.givesWay) {
      await this.#update(holder.key, { path_digest: null, deleted_at: this.binding.now });
    }
    return holder?.givesWay ?? true;
  }

  /** What `claimPath` would answer. It changes nothing, so it needs no lock. */
  async isPathFree(path: string): Promise<boolean> {
    return (await this.#holderOf(path))?.givesWay ?? true;
  }

  /** By any page, be it hidden or deleted. */
  async isIdInUse(id: string): Promise<boolean> {
    const row = await this.sql
      .selectFrom('pages')
      .select('key')
      .where((eb) => eb.and({ context_id: this.binding.contextId, id }))
      .where(isPublished(this.binding.contextId))
      .executeTakeFirst();
    return row !== undefined;
  }

  async create(content: PageContent): Promise<Page> {
    const change = await this.#nextChange();
    const page = { ...content, key: change, version: 1 };
    await insertPage(this.sql, {
      ...columnsOf(this.binding.keys, page),
      context_id: this.binding.contextId,
      key: page.key,
      last_change: change,
    });
    return page;
  }

  /** Keeps the state that is replaced as a version. A page in the bin becomes current again. */
  async replace(previous: Page, content: PageContent): Promise<Page> {
    const page = { ...content, key: previous.key, version: previous.version + 1 };
    const columns = columnsOf(this.binding.keys, page);
    // History is for everyone who reads the page, so it holds nothing that was never approved.
    if (isApproved(previous.frontmatter)) {
      // An import brings an `updated` of its own, which can lie long before the change.
      await this.#keepAsVersion(previous, Math.max(columns.updated_at, this.binding.now));
    }
    await this.#update(page.key, { ...columns, deleted_at: null });
    return page;
  }

  /** For a repair: frees the page's id and path until `overwrite` gives it its own. */
  async giveUpNames(page: Pick<Page, 'key'>): Promise<void> {
    await this.#update(page.key, { id: null, path_digest: null });
  }

  /** For a repair: stores the page in the place of a damaged row, which becomes no version. */
  async overwrite(page: Page, { isInBin }: { isInBin: boolean }): Promise<void> {
    const columns = columnsOf(this.binding.keys, page);
    await this.#update(page.key, { ...columns, ...(isInBin && { path_digest: null }) });
  }

  async moveToBin(page: Page): Promise<void> {
    await this.#update(page.key, { path_digest: null, deleted_at: this.binding.now });
  }

  /** Destroys a page, its versions and its uses. The caller clears what was derived from them. */
  async purge(page: Pick<Page, 'key'>): Promise<void> {
    const { contextId, now } = this.binding;
    for (const table of ['page_versions', 'page_uses'] as const) {
      await this.sql
        .deleteFrom(table)
        .where('context_id', '=', contextId)
        .where('page_key', '=', page.key)
        .execute();
    }
    await this.#update(page.key, { id: null, path_digest: null, sealed: null, deleted_at: now });
  }

  async #holderOf(path: string): Promise<{ key: number; givesWay: boolean } | undefined> {
    const { contextId, keys, now } = this.binding;
    const [holder] = await selectHolder(this.sql, { contextId, digest: digestPath(keys, path) });
    if (!holder) {
      return undefined;
    }
    const hasExpired = holder.expires_at !== null && holder.expires_at <= now;
    return { key: holder.key, givesWay: hasExpired || holder.review_state === 'rejected' };
  }

  async #keepAsVersion(page: Page, until: number): Promise<void> {
    const state = this.sql
      .selectFrom('pages')
      .select(['context_id', 'key', 'version', 'partition', 'sensitive', 'sealed', 'updated_at'])
      .select((eb) => eb.fn.coalesce('deleted_at', eb.lit(until)).as('current_until'))
      .where('context_id', '=', this.binding.contextId)
      .where('key', '=', page.key);
    await this.sql
      .insertInto('page_versions')
      .columns([
        'context_id',
        'page_key',
        'version',
        'partition',
        'sensitive',
        'sealed',
        'current_from',
        'current_until',
      ])
      .expression(state)
      .execute();
  }

  async #update(key: number, columns: Updateable<Tables['pages']>): Promise<void> {
    await this.sql
      .updateTable('pages')
      .set({ ...columns, last_change: await this.#nextChange() })
      .where('context_id', '=', this.binding.contextId)
      .where('key', '=', key)
      .execute();
  }

  async #nextChange(): Promise<number> {
    const [context] = await advanceLog(this.sql, { contextId: this.binding.contextId });
    if (!context) {
      throw new PcpError('not_found', 'this context no longer exists');
    }
    // A restore needs an empty context, so it gives way.
    if (context.staging !== null) {
      await dropStaged(this.sql, this.binding.contextId, context.staging, context.last_change - 1);
    }
    return context.last_change;
  }
}
