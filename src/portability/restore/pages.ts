import type { Call } from '../../access/operation.ts';
import { stopIfCancelled } from '../../access/progress.ts';
import { newId } from '../../keys/random.ts';
import { sha256Of } from '../../keys/sha256.ts';
import type { Frontmatter } from '../../pcp/frontmatter.ts';
import { importHashesOf } from '../../pcp/import-hashes.ts';
import type { ImportOutcome } from '../../pcp/import-report.ts';
import { withoutAbsent } from '../../pcp/json.ts';
import { objectIdSchema } from '../../pcp/names.ts';
import { type Author, editorsOf, isApproved, isPastExpiry } from '../../pcp/page-summary.ts';
import type { Page, PageContent } from '../../store/context/page-sealing.ts';
import type { ProposalOnPage } from '../../store/context/proposals.ts';
import type { ArchiveFile } from '../archive/archive-file.ts';
import { parsePageFile } from '../archive/documents.ts';
import { Tally } from '../import/tally.ts';
import { fileAt, type Plan, type PlannedPage } from './plan.ts';
import type { Stage } from './stage.ts';

/** Stages every page as its file is, with its history, revisions and originals. */
export class PageStager {
  readonly tally = new Tally();
  readonly #revisionIds = new Set<string>();

  constructor(
    private readonly call: Call,
    private readonly plan: Plan,
    private readonly stage: Stage,
  ) {}

  async stageAll(): Promise<void> {
    const { pages } = this.plan;
    for (const [done, planned] of pages.entries()) {
      stopIfCancelled(this.call);
      this.call.progress?.(`Restoring: ${done} of ${pages.length} pages`);
      const outcome = await this.#stagePage(planned, this.stage.lastChange + done + 1);
      this.tally.add({ source: planned.file.entry.path, outcome, path: planned.path });
    }
  }

  async #stagePage(planned: PlannedPage, key: number): Promise<ImportOutcome> {
    const content = await this.#readUnlessErased(planned.path, planned.file);
    if (!content) {
      return 'skipped_erased';
    }
    if (isPastExpiry(content.frontmatter, this.call.now)) {
      return 'skipped_expired';
    }
    const page = await this.#stageStates(planned, content, key);
    this.call.trail.page(page);
    await this.#stageProposals(planned, page);
    await this.#stageOriginals(planned, key);
    return 'created';
  }

  /** Newest first, since a version was current until the next. Its number has no meaning but order. */
  async #stageStates(
    { path, history }: PlannedPage,
    content: PageContent,
    key: number,
  ): Promise<Page> {
    const page = { ...content, key, version: history.length + 1 };
    await this.stage.add(({ staging }) => staging.addPage(page), page.body.length);
    let next: PageContent = page;
    for (const [at, { file }] of [...history.entries()].reverse()) {
      const state = await this.#readUnlessErased(path, fileAt(this.plan, file));
      if (state) {
        const until = Date.parse(next.frontmatter.updated);
        const version = { ...state, key, version: at + 1 };
        await this.stage.add(
          ({ staging }) => staging.addVersion(version, until),
          state.body.length,
        );
        next = state;
      }
    }
    return page;
  }

  async #stageProposals({ path, revisions }: PlannedPage, page: Page): Promise<void> {
    if (!isApproved(page.frontmatter)) {
      const proposal = { ...this.#proposalIn(page.frontmatter), id: newId('rv'), page };
      await this.stage.add(({ proposals }) => proposals.save(proposal));
    }
    let proposedAt = Number.NEGATIVE_INFINITY;
    for (const { file, revision: given, base_updated: baseUpdated = '' } of revisions) {
      const content = await this.#readUnlessErased(path, fileAt(this.plan, file));
      if (content) {
        const facts = this.#proposalIn(content.frontmatter);
        // An export numbers them by this time.
        proposedAt = Math.max(facts.proposedAt, proposedAt + 1);
        const id = this.#usableId(given);
        const proposal = { ...facts, proposedAt, id, page, revision: { content, baseUpdated } };
        await this.stage.add(({ proposals }) => proposals.save(proposal), content.body.length);
      }
    }
  }

  async #stageOriginals({ path, originals }: PlannedPage, pageKey: number): Promise<void> {
    for (const { file: listed, name, details } of originals) {
      const file = fileAt(this.plan, listed);
      if (
        !(await this.call.records.erasures.isBuried({
          sha256s: [file.entry.sha256],
          path,
          body: name,
        }))
      ) {
        const uploaded = await this.stage.upload('original', file.plaintext());
        const original = { ...uploaded, pageKey, name, details };
        await this.stage.add(({ files }) => files.finish(original));
      }
    }
  }

  /** PCP §8.9.5. Only this context knows its own tombstones. */
  async #readUnlessErased(path: string, file: ArchiveFile): Promise<PageContent | undefined> {
    const bytes = await file.read();
    const content = { ...parsePageFile(bytes), path };
    const sha256s = [sha256Of(bytes), ...importHashesOf(content.frontmatter)];
    const isErased = await this.call.records.erasures.isBuried({
      sha256s,
      path,
      body: content.body,
    });
    return isErased ? undefined : content;
  }

  #proposalIn(frontmatter: Frontmatter): Pick<ProposalOnPage, 'state' | 'author' | 'proposedAt'> {
    const { review, source, updated } = frontmatter;
    const principal = review?.generated?.by ?? source?.principal ?? this.plan.steward;
    const writers: Partial<Author>[] = [source ?? {}, ...editorsOf(frontmatter)];
    const writer = writers.findLast((author) => author.principal === principal);
    return {
      state: review?.state === 'rejected' ? 'rejected' : 'proposed',
      author: withoutAbsent({
        principal,
        on_behalf_of: writer?.on_behalf_of,
        client: writer?.client ?? 'restore',
      }),
      proposedAt: Date.parse(review?.generated?.at ?? updated),
    };
  }

  /** Another server may count revisions for each page, or spell them as our tools would refuse. */
  #usableId(given: string): string {
    const isUsable = objectIdSchema.safeParse(given).success && !this.#revisionIds.has(given);
    const id = isUsable ? given : newId('rv');
    this.#revisionIds.add(id);
    return id;
  }
}
