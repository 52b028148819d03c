import type { Call } from '../../access/operation.ts';
import { pathsContinuedBy } from '../../memory/long-text.ts';
import type { StoreCounts } from '../../pcp/erasure-receipt.ts';
import { DAMAGED, type OrDamaged } from '../../store/context/damage.ts';
import type { Page } from '../../store/context/page-sealing.ts';
import { Lineage } from './lineage.ts';
import { findMentions, type Mentions } from './mentions.ts';
import type { Target } from './request.ts';

/** Where a target is, without its content: a large erasure must fit in memory. */
export interface Findings extends Mentions {
  /** Keys. Those that others were derived from come last. */
  pages: number[];
  /** Of pages that stay. */
  versions: Pick<Page, 'key' | 'version'>[];
  /** With the revisions of pages that go, which need tombstones of their own. */
  proposals: string[];
  counts: StoreCounts;
  /** Rows that could not be opened to look. */
  damaged: number;
}

/** Opens every stored row that the caller can see. No index is trusted to know what is there. */
export async function collect(call: Call, target: Target, withDerived: boolean): Promise<Findings> {
  const { holdings } = call.records;
  let damaged = 0;
  async function* opened<T>(rows: AsyncIterable<OrDamaged<T>>): AsyncGenerator<T> {
    for await (const row of rows) {
      if (row === DAMAGED) {
        damaged++;
      } else {
        yield row;
      }
    }
  }

  const matched = new Set<number>();
  const firstParts = new Set<number>();
  const lineage = new Lineage();
  for await (const page of opened(holdings.pages())) {
    lineage.addPage(page);
    if (target.isPage(page)) {
      matched.add(page.key);
      if (target.kind === 'pages' && pathsContinuedBy(page.frontmatter).length === 0) {
        firstParts.add(page.key);
      }
    }
  }

  const versions: (Findings['versions'][number] & { matches: boolean })[] = [];
  for await (const version of opened(holdings.versions())) {
    lineage.addFormerPath(version);
    versions.push({
      key: version.key,
      version: version.version,
      matches: target.isVersion(version),
    });
  }

  const proposals: { id: string; key: number; isRevision: boolean; matches: boolean }[] = [];
  for await (const proposal of opened(holdings.proposals())) {
    const { id, pageKey: key, revision, state } = proposal;
    const matches = target.isProposal(proposal);
    proposals.push({ id, key, isRevision: revision !== undefined, matches });
    // A proposed page cannot be left without its proposal.
    if (matches && !revision && state !== 'approved') {
      matched.add(key);
    }
  }

  // Whoever names a long document or conversation means all of it.
  for (const key of lineage.withLaterParts(firstParts)) {
    matched.add(key);
  }
  const doomed = withDerived ? lineage.withDescendants(matched) : matched;
  const goesAlone = (row: { key: number; matches: boolean }) => row.matches && !doomed.has(row.key);
  const goes = (row: { key: number; matches: boolean }) => row.matches || doomed.has(row.key);
  const mentions = await findMentions(call, target.subject);
  return {
    ...mentions,
    pages: [...doomed].reverse(),
    versions: versions.filter(goesAlone),
    proposals: proposals
      .filter((row) => goesAlone(row) || (row.isRevision && goes(row)))
      .map(({ id }) => id),
    damaged: damaged + mentions.damaged,
    counts: {
      pages: matched.size,
      derived: doomed.size - matched.size,
      history: versions.filter(goes).length,
      revisions: proposals.filter((row) => row.isRevision && goes(row)).length,
      profile: mentions.profiles.length,
      partitions: mentions.partitions.length,
      files: mentions.files.length,
    },
  };
}
