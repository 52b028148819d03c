import { type Caller, hasRight } from '../../access/caller.ts';
import { MAX_PENDING_PER_PAGE } from '../../memory/review/proposing.ts';
import type { Frontmatter } from '../../pcp/frontmatter.ts';
import { importHashesOf } from '../../pcp/import-hashes.ts';
import { isApproved, isSensitive, partitionOf } from '../../pcp/page-summary.ts';
import type { ContextRecords } from '../../store/context/context-records.ts';
import type { Page, PageContent } from '../../store/context/page-sealing.ts';
import { renamedPath } from './paths.ts';
import type { Terms } from './terms.ts';

export type Placement =
  | { outcome: 'created' | 'renamed'; path: string }
  | { outcome: 'revised' | 'replaced'; path: string; holder: Page }
  | Skip;

interface Skip {
  outcome: 'skipped_duplicate' | 'skipped_conflict' | 'skipped_erased';
  path?: string;
  message?: string;
}

export function isSkip(placement: Placement): placement is Skip {
  return placement.outcome.startsWith('skipped');
}

/** Decides where each page of one import goes (PCP §8.7.3 items 5, 6 and 9). It writes nothing. */
export class Placer {
  /** Idempotency keys by lower-cased path, so that a dry run too meets its own earlier pages. */
  readonly #earlier = new Map<string, string>();

  constructor(
    private readonly caller: Caller,
    private readonly terms: Terms,
  ) {}

  async place(records: ContextRecords, page: PageContent): Promise<Placement> {
    const { path, body, frontmatter } = page;
    const sha256s = importHashesOf(frontmatter);
    if (await records.erasures.isBuried({ sha256s, path, body })) {
      return { outcome: 'skipped_erased' };
    }

    const own = await this.#look(records, path);
    let seen = own;
    // An earlier run may have renamed it, even if its own path has since become free.
    for (let number = 1; seen.key !== keyOf(page) && (seen === own || seen.isTaken); number++) {
      seen = await this.#look(records, renamedPath(path, number));
    }
    if (seen.key === keyOf(page)) {
      return { outcome: 'skipped_duplicate', path: seen.path };
    }
    if (!own.isTaken) {
      return { outcome: 'created', path };
    }
    if (own.isEarlier || this.terms.onConflict === 'rename') {
      return { outcome: 'renamed', path: seen.path };
    }
    if (!own.holder || this.terms.onConflict === 'skip') {
      return conflict(path, 'that path is taken');
    }
    return this.#over(records, own.holder, page);
  }

  remember(page: PageContent, { path }: Placement): void {
    if (path) {
      this.#earlier.set(path.toLowerCase(), keyOf(page));
    }
  }

  async #look(records: ContextRecords, path: string) {
    const earlier = this.#earlier.get(path.toLowerCase());
    const isTaken = earlier !== undefined || !(await records.pageChanges.isPathFree(path));
    const holder = isTaken && !earlier ? await records.pages.holderOf(path) : undefined;
    const key = earlier ?? (holder && keyOf(holder));
    return { path, isTaken, isEarlier: earlier !== undefined, holder, key };
  }

  async #over(records: ContextRecords, holder: Page, page: PageContent): Promise<Placement> {
    const { path } = holder;
    const partition = partitionOf(holder.frontmatter);
    const touchesSensitive = [holder, page].some(({ frontmatter }) => isSensitive(frontmatter));
    if (!isApproved(holder.frontmatter)) {
      return conflict(path, 'the page at that path waits for review');
    }
    // Either the text or the page would reach people who were not meant to have it.
    if (partition !== partitionOf(page.frontmatter)) {
      return conflict(path, 'the page at that path is in another bucket');
    }
    if (touchesSensitive && !this.caller.scopes.has('memory.sensitive:write')) {
      return conflict(path, 'changing a sensitive page needs memory.sensitive:write');
    }
    if (this.terms.onConflict === 'replace' || this.terms.approvesAll) {
      return hasRight(this.caller, partition, 'write')
        ? { outcome: 'replaced', path, holder }
        : conflict(path, 'you may not change pages in that bucket');
    }

    const limit = MAX_PENDING_PER_PAGE;
    const pending = await records.proposals.list({ page: holder, state: 'proposed' }, limit);
    const rejected = await records.proposals.list({ page: holder, state: 'rejected' }, limit);
    const revisions = [...pending, ...rejected].flatMap(({ revision }) => revision?.content ?? []);
    if (revisions.some((revision) => keyOf(revision) === keyOf(page))) {
      return { outcome: 'skipped_duplicate', path };
    }
    return pending.length < limit
      ? { outcome: 'revised', path, holder }
      : conflict(path, `${limit} proposals on that page wait for review`);
  }
}

function keyOf({ path, frontmatter }: { path: string; frontmatter: Frontmatter }): string {
  return `${frontmatter.x_import?.path ?? path} ${frontmatter.x_import?.sha256}`;
}

function conflict(path: string, message: string): Placement {
  return { outcome: 'skipped_conflict', path, message };
}
