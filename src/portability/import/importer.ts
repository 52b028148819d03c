import { posix } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Call } from '../../access/operation.ts';
import { stopIfCancelled } from '../../access/progress.ts';
import { usesReview } from '../../memory/permissions.ts';
import type { ImportItem } from '../../pcp/import-report.ts';
import { isApproved, isPastExpiry } from '../../pcp/page-summary.ts';
import type { SearchService } from '../../search/search-service.ts';
import type { ContextRecords } from '../../store/context/context-records.ts';
import type { PageContent } from '../../store/context/page-sealing.ts';
import { erasedMeanwhile, type Uploaded, upload } from '../stored-files.ts';
import type { Contents } from './detect.ts';
import type { IncomingPage, Passed } from './format.ts';
import { below } from './parts.ts';
import { isSkip, Placer } from './placement.ts';
import { stamp } from './stamps.ts';
import { dropSurplusParts, fitted, store } from './storing.ts';
import { Tally } from './tally.ts';
import { checkStillAllowed, type Terms } from './terms.ts';
import { invalid } from './unreadable.ts';

// Every other request waits for a batch, reads too, since each writes an audit entry.
const BATCH_PAGES = 40;
const BATCH_CHARACTERS = 200_000;
const MAX_REST_MS = 2000;

interface Stamped {
  source: string;
  note?: string;
  /** Of the text that it begins. Not known for a later part, nor for an archive's page. */
  partCount?: number;
  content: PageContent;
  original?: Uploaded & { name: string };
}

/** Takes the pages of one import into the store, in short transactions. */
export class Importer {
  readonly tally = new Tally();
  readonly #placer: Placer;
  #batch: Stamped[] = [];
  #characters = 0;
  #workingSince = performance.now();
  #latest: ImportItem | undefined;

  constructor(
    private readonly call: Call,
    private readonly terms: Terms,
    private readonly search: SearchService,
  ) {
    this.#placer = new Placer(call.caller, terms);
  }

  async take(contents: Contents): Promise<void> {
    let firstPart: ImportItem | undefined;
    for await (const incoming of contents.pages()) {
      stopIfCancelled(this.call);
      if ('outcome' in incoming) {
        this.#report(incoming);
      } else if (!incoming.part) {
        await this.#add(incoming);
      } else if (incoming.part.index === 0) {
        // The others go where this one goes, or two texts could end up spliced together.
        await this.#flush();
        await this.#add(incoming);
        await this.#flush();
        firstPart = this.#latest;
      } else if (firstPart?.path && firstPart.outcome !== 'skipped_conflict') {
        await this.#add(below(firstPart.path, incoming));
      } else if (firstPart) {
        this.#report(firstPart);
      }
    }
    await this.#flush();
    if (!this.terms.isDryRun) {
      // Once the mark is gone, every search waits for these pages.
      await this.search.indexAdded(this.call, this.tally.written);
      await this.call.step(({ index }) => index.imports.clear());
    }
  }

  async #add(incoming: IncomingPage & { format: string }): Promise<void> {
    const page = await this.#prepare(incoming);
    if ('outcome' in page) {
      this.#report(page);
      return;
    }
    this.#batch.push(page);
    this.#characters += page.content.body.length;
    const isFull = this.#batch.length >= BATCH_PAGES || this.#characters >= BATCH_CHARACTERS;
    if (isFull || page.original) {
      await this.#flush();
    }
  }

  #report(item: ImportItem): void {
    this.#latest = item;
    this.tally.add(item);
  }

  /** All the work that needs no lock. */
  async #prepare(page: IncomingPage & { format: string }): Promise<Stamped | Passed> {
    const { call, terms } = this;
    const { source, note, original, part = { index: 0, count: 1 } } = page;
    if (isPastExpiry(page.frontmatter, call.now)) {
      return { source, outcome: 'skipped_expired', message: 'has expired' };
    }
    if (!isApproved(page.frontmatter) && !usesReview(call.caller) && !terms.approvesAll) {
      return { source, outcome: 'skipped_review_state', message: 'was never approved' };
    }
    let content: PageContent;
    try {
      content = stamp(call, terms, page);
    } catch (cause) {
      return invalid(source, cause);
    }
    const partCount = terms.archive || part.index > 0 ? undefined : part.count;
    const stamped = { source, note, partCount, content };
    if (!original || terms.isDryRun || isSkip(await this.#placer.place(call.records, content))) {
      return stamped;
    }
    const uploaded = await upload(call, 'original', original.open());
    return { ...stamped, original: { ...uploaded, name: posix.basename(original.name) } };
  }

  async #flush(): Promise<void> {
    const { call, terms, tally } = this;
    const batch = this.#batch;
    if (batch.length === 0) {
      return;
    }
    this.#batch = [];
    this.#characters = 0;
    const placeAll = async (records: ContextRecords): Promise<void> => {
      await checkStillAllowed(call.caller, records, terms);
      for (const page of batch) {
        this.#report(await this.#put(records, page));
      }
    };

    await (terms.isDryRun
      ? placeAll(call.records)
      : call.step((records) => records.index.imports.cover(() => placeAll(records))));
    call.progress?.(`${tally.total} pages read`);
    // A server needs about as long to index these pages as they took here.
    // Without as long a rest the server never catches up, nor finds the database free.
    const worked = performance.now() - this.#workingSince;
    await sleep(terms.isDryRun ? 0 : Math.min(worked, MAX_REST_MS));
    this.#workingSince = performance.now();
  }

  async #put(records: ContextRecords, page: Stamped): Promise<ImportItem> {
    const { source, note, partCount, content, original } = page;
    const placement = await this.#placer.place(records, content);
    this.#placer.remember(content, placement);
    if (isSkip(placement)) {
      if (original) {
        await records.files.remove({ id: original.id });
      }
      return { source, ...placement };
    }

    let final: PageContent;
    try {
      final = fitted(this.call, content, placement);
    } catch (cause) {
      return invalid(source, cause);
    }
    if (!this.terms.isDryRun) {
      const { key } = await store(this.call, records, final, placement);
      if (original && !(await records.files.finish({ ...original, pageKey: key, details: {} }))) {
        throw erasedMeanwhile();
      }
      if (partCount && placement.outcome === 'replaced') {
        await dropSurplusParts(this.call, records, placement.holder, partCount);
      }
    }
    return { source, outcome: placement.outcome, path: placement.path, message: note };
  }
}
