import { DamagedDataError } from '../../keys/cipher.ts';
import { isApproved } from '../../pcp/page-summary.ts';
import type { Sql } from '../database/database.ts';
import { precompiled } from '../database/precompiled.ts';
import type { ContextBinding } from './binding.ts';
import { firstSound } from './damage.ts';
import {
  approvedPages,
  binnedPages,
  currentPages,
  storedPages,
  type View,
  viewOf,
} from './page-queries.ts';
import { digestPath, type Page, type SealedPage } from './page-sealing.ts';
import { openVisiblePage } from './visible-pages.ts';

export interface DeletedPage extends Page {
  deletedAt: number;
}

export interface PageWalk {
  partition?: string;
  /** Instead of the current pages, those that were deleted in this period and can come back. */
  deleted?: { from: number; until: number };
}

interface Lookup {
  digest?: Buffer;
  id?: string;
  keys?: readonly number[];
}

type Address = Omit<Lookup, 'digest'> & { path?: string };

const lookUp = precompiled((sql, { digest, id, keys = [], ...view }: View & Lookup) => {
  if (digest) {
    return currentPages(sql, view).where('path_digest', '=', digest);
  }
  return id
    ? currentPages(sql, view).where('id', '=', id)
    : currentPages(sql, view).where('key', 'in', keys);
});

const lookUpStamp = precompiled((sql, { digest, id = '', ...view }: View & Lookup) => {
  const stamps = approvedPages(sql, view).clearSelect().select(['key', 'version']);
  return digest ? stamps.where('path_digest', '=', digest) : stamps.where('id', '=', id);
});

/** Reads pages. One that the caller may not see is not found. A listing leaves a damaged one out. */
export class PageRecords {
  readonly #view: View;

  constructor(
    private readonly sql: Sql,
    private readonly binding: ContextBinding,
  ) {
    this.#view = viewOf(binding);
  }

  async byPath(path: string): Promise<Page | undefined> {
    const [page] = await this.#lookUp({ path });
    return page?.path === path && isApproved(page.frontmatter) ? page : undefined;
  }

  /** The page that a write to this path would meet: in any letter case, and proposed ones too. */
  async holderOf(path: string): Promise<Page | undefined> {
    const [page] = await this.#lookUp({ path });
    return page?.frontmatter.review?.state === 'rejected' ? undefined : page;
  }

  async byId(id: string): Promise<Page | undefined> {
    return (await this.#lookUp({ id })).find((page) => isApproved(page.frontmatter));
  }

  /** Tells whether a page has changed, without unsealing it. A path matches in any letter case. */
  async stampOf({
    path,
    id,
  }: {
    path?: string;
    id?: string;
  }): Promise<Pick<Page, 'key' | 'version'> | undefined> {
    const lookup = path === undefined ? { id } : { digest: digestPath(this.binding.keys, path) };
    const [stamp] = await lookUpStamp(this.sql, { ...this.#view, ...lookup });
    return stamp;
  }

  /** In the order of `keys`, without those that are no longer current or visible. Proposed ones too. */
  async byKeys(keys: readonly number[]): Promise<Page[]> {
    const pages = keys.length > 0 ? await this.#lookUp({ keys }) : [];
    return pages.sort((a, b) => keys.indexOf(a.key) - keys.indexOf(b.key));
  }

  /** For purging: also finds a page that has expired, or was deleted however long ago. */
  async storedById(id: string): Promise<Page | undefined> {
    const row = await storedPages(this.sql, this.#view).where('id', '=', id).executeTakeFirst();
    return row && this.#open(row);
  }

  async inPartition(name: string, limit: number): Promise<Page[]> {
    const query = currentPages(this.sql, this.#view).where('partition', '=', name);
    return firstSound(query.orderBy('key'), limit, (row) => this.#open(row));
  }

  /** Approved pages whose key is above `after`, in the order of their keys. */
  async walk({ partition, deleted }: PageWalk, after: number, limit: number): Promise<Page[]> {
    const pages = deleted
      ? binnedPages(this.sql, this.#view).where((eb) =>
          eb.between('deleted_at', deleted.from, deleted.until),
        )
      : approvedPages(this.sql, this.#view);
    const query = pages
      .where((eb) => eb.and({ partition }))
      .where('key', '>', after)
      .orderBy('key');
    return firstSound(query, limit, (row) => this.#open(row));
  }

  /** When each approved page of a partition was updated, in the order of their keys. It opens none. */
  times({ partition, sensitive }: { partition: string; sensitive: boolean }) {
    return approvedPages(this.sql, this.#view)
      .where((eb) => eb.and({ partition, sensitive: sensitive ? undefined : 0 }))
      .clearSelect()
      .select(['key', 'id', 'updated_at'])
      .orderBy('key')
      .execute();
  }

  async countByPartition(): Promise<Map<string, number>> {
    const rows = await approvedPages(this.sql, this.#view)
      .clearSelect()
      .select((eb) => ['partition', eb.fn.countAll<number>().as('count')])
      .groupBy('partition')
      .execute();
    return new Map(rows.map(({ partition, count }) => [partition, count]));
  }

  async count(): Promise<number> {
    return [...(await this.countByPartition()).values()].reduce((sum, count) => sum + count, 0);
  }

  /** Deleted pages that can still be brought back, newest first. */
  async inBin(filter: { id?: string; limit: number }): Promise<DeletedPage[]> {
    const deleted = binnedPages(this.sql, this.#view)
      .select('deleted_at')
      .$if(filter.id !== undefined, (query) => query.where('id', '=', filter.id ?? null))
      .orderBy('deleted_at', 'desc')
      .$narrowType<{ deleted_at: number }>();
    return firstSound(deleted, filter.limit, (row) => {
      const page = this.#open(row);
      return page && { ...page, deletedAt: row.deleted_at };
    });
  }

  async #lookUp(lookup: Address): Promise<Page[]> {
    const { path, id, keys } = lookup;
    const digest = path === undefined ? undefined : digestPath(this.binding.keys, path);
    const rows = await lookUp(this.sql, { ...this.#view, digest, id, keys });
    const pages = rows.flatMap((row) => this.#open(row) ?? []);
    // Or a write would go to another page than the one that it names.
    if (pages.some((page) => !isAskedFor(page, lookup))) {
      throw new DamagedDataError("a page's path or id");
    }
    return pages;
  }

  #open(row: SealedPage): Page | undefined {
    return openVisiblePage(this.binding, row);
  }
}

function isAskedFor(page: Page, { path, id }: Address): boolean {
  if (path !== undefined) {
    return page.path.toLowerCase() === path.toLowerCase();
  }
  return id === undefined || page.frontmatter.id === id;
}
