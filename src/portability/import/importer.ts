import { posix } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Call } from '../../access/operation.ts';
import { stopIfCancelled } from '../../access/progress.ts';
import { usesReview } from '../../memory/permissions.ts';
import type { ImportItem } from '../../pcp/import-report.ts';
import { isApproved } from '../../pcp/page-summary.ts';
import type { ContextRecords } from '../../store/context/context-records.ts';
import type { PageContent } from '../../store/context/page-sealing.ts';
import { type Uploaded, upload } from '../stored-files.ts';
import type { Contents } from './detect.ts';
import type { IncomingPage, Passed } from './format.ts';
import { isSkip, Placer } from './placement.ts';
import { stamp } from './stamps.ts';
import { fitted, store } from './storing.ts';
import { Tally } from './tally.ts';
import { checkStillAllowed, type Terms } from './terms.ts';
import { invalid } from './unreadable.ts';

// Every other request waits for a batch, reads too, since each writes an audit entry.
const BATCH_PAGES = 40;
const BATCH_CHARACTERS = 1_000_000;
const MAX_REST_MS = 2000;

interface Stamped {
  source: string;
  note?: string;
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

  constructor(
    private readonly call: Call,
    private readonly terms: Terms,
  ) {
    this.#placer = new Placer(call.caller, terms);
  }

  async take(contents: Contents): Promise<void> {
    for await (const incoming of contents.pages()) {
      stopIfCancelled(this.call);
      const page = 'outcome' in incoming ? incoming : await this.#prepare(incoming);
      if ('outcome' in page) {
        this.tally.add(page);
        continue;
      }
      this.#batch.push(page);
      this.#characters += page.content.body.length;
      const isFull = this.#batch.length >= BATCH_PAGES || this.#characters >= BATCH_CHARACTERS;
      if (isFull || page.original) {
        await this.#flush();
      }
    }
    await this.#flush();
  }

  /** All the work that needs no lock. */
  async #prepare(page: IncomingPage & { format: string }): Promise<Stamped | Passed> {
    const { call, terms } = this;
    const { source, note, original } = page;
    if (Date.parse(String(page.frontmatter.expires)) <= call.now) {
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
    if (!original || terms.isDryRun || isSkip(await this.#placer.place(call.records, content))) {
      return { source, note, content };
    }
    const uploaded = await upload(call, 'original', original.open());
    return {
      source,
      note,
      content,
      original: { ...uploaded, name: posix.basename(original.name) },
    };
  }

  async #flush(): Promise<void> {
    const { call, terms, tally } = this;
    const batch = this.#batch;
    this.#batch = [];
    this.#characters = 0;
    const placeAll = async (records: ContextRecords): Promise<void> => {
      await checkStillAllowed(call.caller, records, terms);
      for (const page of batch) {
        tally.add(await this.#put(records, page));
      }
    };

    await (terms.isDryRun ? placeAll(call.records) : call.step(placeAll));
    call.progress?.(`${tally.total} pages read`);
    // A search waits until its server has indexed these pages, which takes about as long as they
    // took here. Without as long a rest the server never catches up, nor finds the database free.
    const worked = performance.now() - this.#workingSince;
    await sleep(terms.isDryRun ? 0 : Math.min(worked, MAX_REST_MS));
    this.#workingSince = performance.now();
  }

  async #put(records: ContextRecords, page: Stamped): Promise<ImportItem> {
    const { source, note, content, original } = page;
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
      if (original) {
        await records.files.finish({ ...original, pageKey: key, details: {} });
      }
    }
    return { source, outcome: placement.outcome, path: placement.path, message: note };
  }
}
