import { newId } from '../keys/random.ts';
import { type AuditCounts, type AuditEntry, MAX_AUDITED_OBJECTS } from '../pcp/audit-entry.ts';
import type { Frontmatter } from '../pcp/frontmatter.ts';
import { withoutAbsent } from '../pcp/json.ts';
import { isSensitive, partitionOf } from '../pcp/page-summary.ts';
import { toUtc } from '../pcp/time.ts';
import type { Caller } from './caller.ts';

/** Collects what a call touches, for its audit entry. It takes categories and ids, never content. */
export class AuditTrail {
  readonly #started = performance.now();
  readonly #categories: Set<string>;
  readonly #partitions = new Set<string>();
  #objectIds = new Set<string>();
  #counts: AuditCounts | undefined;
  #verb: string | undefined;

  constructor(
    private caller: Caller,
    private readonly action: string,
    private readonly now: number,
    categories: readonly string[],
  ) {
    this.#categories = new Set(categories);
  }

  /** A restore gives its requester the id that they have in the archive. */
  renameCaller(principal: string): void {
    this.caller = { ...this.caller, principal };
  }

  category(category: string): void {
    this.#categories.add(category);
  }

  object(id: string): void {
    if (this.#objectIds.size < MAX_AUDITED_OBJECTS) {
      this.#objectIds.add(id);
    }
  }

  /** The first object of a write is the page that was saved. */
  leadWith(id: string): void {
    this.#objectIds = new Set([id, ...this.#objectIds].slice(0, MAX_AUDITED_OBJECTS));
  }

  partition(name: string): void {
    this.#partitions.add(name);
  }

  verb(verb: string): void {
    this.#verb = verb;
  }

  page({ frontmatter }: { frontmatter: Frontmatter }): void {
    this.category('memory');
    if (isSensitive(frontmatter)) {
      this.category('memory.sensitive');
    }
    this.partition(partitionOf(frontmatter));
    if (frontmatter.id) {
      this.object(frontmatter.id);
    }
  }

  /** The pages that an answer shows. */
  returned(pages: readonly { frontmatter: Frontmatter }[]): void {
    for (const page of pages) {
      this.page(page);
    }
    this.count({ returned: pages.length });
  }

  count(counts: AuditCounts): void {
    this.#counts = { ...this.#counts, ...counts };
  }

  toEntry(outcome: AuditEntry['outcome']): AuditEntry {
    const { caller } = this;
    return withoutAbsent({
      id: newId('au'),
      at: toUtc(this.now),
      principal: caller.principal,
      on_behalf_of: caller.onBehalfOf,
      client: caller.client,
      grant: (caller.grant ?? caller.managementToken)?.id,
      channel: caller.channel,
      action: this.action,
      categories: [...this.#categories],
      partitions: listed(this.#partitions),
      outcome,
      // What a failed call had counted was rolled back.
      counts: outcome === 'ok' ? this.#counts : undefined,
      object_ids: listed(this.#objectIds),
      review_verb: this.#verb,
      duration_ms: Math.round(performance.now() - this.#started),
    });
  }
}

function listed(values: Set<string>): string[] | undefined {
  return values.size > 0 ? [...values] : undefined;
}
