import { importHashesOf } from '../../pcp/import-hashes.ts';
import type { Manifest } from '../../pcp/manifest.ts';
import { isSensitive, partitionOf, principalsNamedIn } from '../../pcp/page-summary.ts';
import type { Page, PageContent } from '../../store/context/page-sealing.ts';
import type { Draft, Entry } from './draft.ts';

type Memory = Required<Manifest['memory']>;

/** `memory/`, `revisions/` and `history/`. */
export async function* memoryEntries(draft: Draft): AsyncGenerator<Entry> {
  const { records, request, call } = draft;
  const reviews = { approved: 0, proposed: 0, rejected: 0 };
  const partitions = new Map<string, number>();
  const revisions: Memory['revisions'] = [];
  const history: Memory['history'] = [];
  let sensitive = 0;

  const proposals = await records.inventory.unapprovedProposals();
  for await (const page of records.inventory.pages()) {
    if (!draft.isSound(page, 'memory') || request.selects?.(page) === false) {
      continue;
    }
    const { frontmatter } = page;
    const partition = partitionOf(frontmatter);
    draft.pages.set(page.key, { path: page.path, originals: importHashesOf(frontmatter) });
    partitions.set(partition, (partitions.get(partition) ?? 0) + 1);
    reviews[frontmatter.review?.state ?? 'approved'] += 1;
    sensitive += isSensitive(frontmatter) ? 1 : 0;
    yield pageEntry(draft, `memory/${page.path}.md`, page);
    if (!request.selects) {
      yield* revisionEntries(draft, page, proposals.get(page.key) ?? [], revisions);
      yield* historyEntries(draft, page, history);
    }
  }

  call.trail.count({ returned: draft.pages.size });
  draft.parts.memory = {
    path: 'memory/',
    page_count: draft.pages.size,
    sensitive_page_count: sensitive,
    review_counts: reviews,
    partition_counts: Object.fromEntries(partitions),
    ...(revisions.length > 0 && { revisions }),
    ...(history.length > 0 && { history }),
    index_included: false,
  };
}

async function* revisionEntries(
  draft: Draft,
  page: Page,
  ids: readonly string[],
  listed: Memory['revisions'],
): AsyncGenerator<Entry> {
  let number = 0;
  for (const id of ids) {
    const proposal = await draft.records.inventory.proposal(id);
    if (draft.isSound(proposal, 'revisions') && proposal.revision) {
      const { content, baseUpdated } = proposal.revision;
      const file = `revisions/${page.path}/${++number}.md`;
      listed.push({ file, page: page.path, revision: id, base_updated: baseUpdated || undefined });
      yield pageEntry(draft, file, content);
    }
  }
}

async function* historyEntries(
  draft: Draft,
  page: Page,
  listed: Memory['history'],
): AsyncGenerator<Entry> {
  let number = 0;
  for await (const version of draft.records.inventory.versionsOf(page)) {
    if (draft.isSound(version, 'history')) {
      const file = `history/${page.path}/${++number}.md`;
      listed.push({ file, page: page.path });
      yield pageEntry(draft, file, version);
    }
  }
}

function pageEntry(draft: Draft, path: string, page: PageContent): Entry {
  draft.name(...principalsNamedIn(page.frontmatter));
  draft.named.partitions.add(partitionOf(page.frontmatter));
  draft.call.trail.page(page);
  return { path, content: Buffer.from(page.head + page.body) };
}
