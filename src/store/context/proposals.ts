import type { ReviewState } from '../../pcp/frontmatter.ts';
import type { JsonObject } from '../../pcp/json.ts';
import { type Author, authorKeyOf } from '../../pcp/page-summary.ts';
import type { Sql } from '../database/database.ts';
import { lastsBeyond } from '../database/expiry.ts';
import { identityOf } from '../keys/identities.ts';
import { type ContextBinding, isVisible } from './binding.ts';
import { firstSound } from './damage.ts';
import { audienceOf, type Page, type PageContent } from './page-sealing.ts';
import { isPublished } from './staged.ts';
import { isInAudience, openVisiblePage, seesUnapproved } from './visible-pages.ts';

/** A change that waits for a reviewer, or that one has decided on (PCP §5.4). */
export interface Proposal {
  /** PCP's `revision`. */
  id: string;
  state: ReviewState;
  author: Author;
  proposedAt: number;
  note?: string;
  reviewerNote?: string;
  /** Absent where the proposal is a new page, which holds its own text, and once it is approved. */
  revision?: {
    content: PageContent;
    /** The `updated` of the page that it was made against. */
    baseUpdated: string;
    /** The write that made it, so that an edit can be applied again to a page that has moved on. */
    write?: JsonObject;
  };
}

export interface ProposalOnPage extends Proposal {
  page: Page;
}

export interface ProposalFilter {
  id?: string;
  page?: Page;
  state?: ReviewState;
  partition?: string;
  after?: Pick<Proposal, 'proposedAt' | 'id'>;
}

/** The readable columns that repeat what is sealed. */
export function proposalLabelsOf({ state, author, proposedAt, revision }: Proposal) {
  return {
    ...(revision && audienceOf(revision.content.frontmatter)),
    review_state: state,
    author: authorKeyOf(author),
    author_for: author.on_behalf_of ?? null,
    proposed_at: proposedAt,
  };
}

/** Undefined where its revision is not for this caller, as with `openVisiblePage`. */
export function openVisibleProposal(
  { keys, visibility }: ContextBinding,
  id: string,
  sealed: Buffer,
): Proposal | undefined {
  const proposal = keys.openJson<Proposal>(identityOf.proposal(id), sealed);
  const frontmatter = proposal.revision?.content.frontmatter;
  const isHidden =
    frontmatter &&
    !(
      isInAudience(visibility, frontmatter) &&
      seesUnapproved(visibility, frontmatter, proposal.author)
    );
  return isHidden ? undefined : proposal;
}

/** A proposal is visible to its author and to reviewers, and only while its page is too. */
export class ProposalRecords {
  constructor(
    private readonly sql: Sql,
    private readonly binding: ContextBinding,
  ) {}

  /** Oldest first. */
  async list(filter: ProposalFilter, limit: number): Promise<ProposalOnPage[]> {
    const query = this.#visible(filter)
      .select(['proposals.id', 'proposals.sealed as sealed_proposal'])
      .select(['pages.key', 'pages.version', 'pages.sealed'])
      .orderBy('proposed_at')
      .orderBy('proposals.id')
      .$narrowType<{ sealed: Buffer }>();
    return firstSound(query, limit, (row) => {
      const proposal = openVisibleProposal(this.binding, row.id, row.sealed_proposal);
      const page = openVisiblePage(this.binding, row);
      return proposal && page && { ...proposal, page };
    });
  }

  async count(filter: ProposalFilter): Promise<number> {
    const { count } = await this.#visible(filter)
      .select((eb) => eb.fn.countAll<number>().as('count'))
      .executeTakeFirstOrThrow();
    return count;
  }

  async save({ page, ...proposal }: ProposalOnPage): Promise<void> {
    const { contextId, keys } = this.binding;
    const { frontmatter } = proposal.revision?.content ?? page;
    const columns = {
      review_state: proposal.state,
      sealed: keys.sealJson(identityOf.proposal(proposal.id), proposal),
    };
    await this.sql
      .insertInto('proposals')
      .values({
        ...columns,
        ...audienceOf(frontmatter),
        ...proposalLabelsOf(proposal),
        context_id: contextId,
        id: proposal.id,
        page_key: page.key,
      })
      .onConflict((conflict) => conflict.columns(['context_id', 'id']).doUpdateSet(columns))
      .execute();
  }

  /** Visible or not. */
  async removeAllOn(page: Pick<Page, 'key'>): Promise<void> {
    await this.sql
      .deleteFrom('proposals')
      .where('context_id', '=', this.binding.contextId)
      .where('page_key', '=', page.key)
      .execute();
  }

  #visible({ id, page, state, partition, after }: ProposalFilter) {
    const { contextId, visibility, now } = this.binding;
    return this.sql
      .selectFrom('proposals')
      .innerJoin('pages', (join) =>
        join.onRef('pages.context_id', '=', 'proposals.context_id').onRef('key', '=', 'page_key'),
      )
      .where('proposals.context_id', '=', contextId)
      .where(isVisible('proposals', visibility))
      .where(isVisible('pages', visibility))
      .where(isPublished(contextId))
      .where('deleted_at', 'is', null)
      .where(lastsBeyond(now))
      .where((eb) =>
        eb.and({
          'proposals.id': id,
          'pages.key': page?.key,
          'proposals.review_state': state,
          'pages.partition': partition,
        }),
      )
      .where((eb) =>
        after
          ? eb(
              eb.refTuple('proposed_at', 'proposals.id'),
              '>',
              eb.tuple(after.proposedAt, after.id),
            )
          : eb.and([]),
      );
  }
}
