import { sha256Of } from '../../keys/sha256.ts';
import { pathsContinuedBy } from '../../memory/long-text.ts';
import { importHashesOf } from '../../pcp/import-hashes.ts';
import type { ContextRecords } from '../../store/context/context-records.ts';
import { DAMAGED } from '../../store/context/damage.ts';
import type { PageContent } from '../../store/context/page-sealing.ts';

/** Of its file, as an export holds it. */
export function sha256OfPage({ head, body }: PageContent): string {
  return sha256Of(head + body);
}

/** An older archive may hold any of a page's states, so each gets its tombstones (PCP §8.9.5). */
export async function buryPage(records: ContextRecords, key: number): Promise<void> {
  await buryVersions(records, key, () => true);
  const page = await records.holdings.page(key);
  if (page && page !== DAMAGED) {
    await bury(records, key, page);
    await records.erasures.bury({ sha256s: [], id: page.frontmatter.id });
  }
}

export async function buryVersions(
  records: ContextRecords,
  key: number,
  isErased: (version: number) => boolean,
): Promise<void> {
  // An edit inherits the hash of a document that may never have held what the edit added.
  const spared: string[] = [];
  for await (const state of records.holdings.versions(key)) {
    if (state === DAMAGED) {
      continue;
    }
    if (isErased(state.version)) {
      await bury(records, key, state, spared);
    } else {
      spared.push(...importHashesOf(state.frontmatter));
    }
  }
}

/** Comes before its page goes, if that does. */
export async function buryRevision(records: ContextRecords, id: string): Promise<void> {
  for await (const proposal of records.holdings.proposals(id)) {
    if (proposal !== DAMAGED && proposal.revision) {
      const page = await records.holdings.page(proposal.pageKey);
      const inherited = page && page !== DAMAGED ? importHashesOf(page.frontmatter) : [];
      await bury(records, proposal.pageKey, proposal.revision.content, inherited);
    }
  }
}

/** The document that the text came from goes with it, since no search can look into a PDF. */
async function bury(
  { erasures, files, holdings }: ContextRecords,
  key: number,
  page: PageContent,
  spared: readonly string[] = [],
): Promise<void> {
  const { path, body, frontmatter } = page;
  const sources = importHashesOf(frontmatter).filter((sha256) => !spared.includes(sha256));
  await erasures.bury({ sha256s: [sha256OfPage(page), ...sources], path, body });
  if (sources.length === 0) {
    return;
  }

  // A long document's original lies with its first part, and holds the text of each.
  const pageKey = pathsContinuedBy(frontmatter).length > 0 ? undefined : key;
  for (const file of await files.list({ kind: 'original', pageKey })) {
    if (sources.includes(file.sha256) && (await holdings.page(file.pageKey ?? key))) {
      await files.remove({ id: file.id });
    }
  }
}
