import { isApproved } from '../../pcp/page-summary.ts';
import type { Sql } from '../database/database.ts';
import { identityOf } from '../keys/identities.ts';
import { toFlag } from '../tables/flag.ts';
import type { ContextBinding } from './binding.ts';
import { firstSound } from './damage.ts';
import { approvedPages, viewOf } from './page-queries.ts';
import { audienceOf, openPage, type Page } from './page-sealing.ts';

export interface ChatEndpoint {
  url: string;
  model: string;
  key?: string;
  isPrivate: boolean;
}

/** Pages that have the same readers, and so may be distilled together. */
export interface Audience {
  partition: string;
  sensitive: boolean;
}

/** The context's chat endpoint, and how far along the change log each audience's pages have been read. */
export class ConsolidationRecords {
  constructor(
    private readonly sql: Sql,
    private readonly binding: ContextBinding,
  ) {}

  async endpoint(): Promise<ChatEndpoint | undefined> {
    const { contextId, keys } = this.binding;
    const row = await this.sql
      .selectFrom('chat_endpoints')
      .select('sealed')
      .where('context_id', '=', contextId)
      .executeTakeFirst();
    return row && keys.openJson(identityOf.chatEndpoint(), row.sealed);
  }

  async setEndpoint(endpoint: ChatEndpoint): Promise<void> {
    const { contextId, keys } = this.binding;
    const sealed = keys.sealJson(identityOf.chatEndpoint(), endpoint);
    await this.sql
      .insertInto('chat_endpoints')
      .values({ context_id: contextId, sealed })
      .onConflict((conflict) => conflict.column('context_id').doUpdateSet({ sealed }))
      .execute();
  }

  /** The marks go with it. */
  async removeEndpoint(): Promise<void> {
    await this.sql
      .deleteFrom('chat_endpoints')
      .where('context_id', '=', this.binding.contextId)
      .execute();
  }

  async markOf(audience: Audience): Promise<number> {
    const row = await this.sql
      .selectFrom('consolidation_marks')
      .select('last_change')
      .where((eb) => eb.and(this.#columnsOf(audience)))
      .executeTakeFirst();
    return row?.last_change ?? 0;
  }

  async setMark(audience: Audience, last_change: number): Promise<void> {
    await this.sql
      .insertInto('consolidation_marks')
      .values({ ...this.#columnsOf(audience), last_change })
      .onConflict((conflict) =>
        conflict.columns(['context_id', 'partition', 'sensitive']).doUpdateSet({ last_change }),
      )
      .execute();
  }

  /** Current, approved pages that the caller can read, in the order of their last changes. */
  async changedAfter(
    audience: Audience,
    mark: number,
    limit: number,
  ): Promise<{ page: Page; change: number }[]> {
    const changed = approvedPages(this.sql, viewOf(this.binding))
      .select('last_change')
      .where((eb) => eb.and(this.#columnsOf(audience)))
      .where('last_change', '>', mark)
      .orderBy('last_change');
    return firstSound(changed, limit, (row) => {
      const page = openPage(this.binding.keys, row);
      const { partition, sensitive } = audienceOf(page.frontmatter);
      const belongs = partition === audience.partition && Boolean(sensitive) === audience.sensitive;
      return belongs && isApproved(page.frontmatter)
        ? { page, change: row.last_change }
        : undefined;
    });
  }

  #columnsOf({ partition, sensitive }: Audience) {
    return {
      context_id: this.binding.contextId,
      partition,
      sensitive: toFlag(sensitive),
    };
  }
}
