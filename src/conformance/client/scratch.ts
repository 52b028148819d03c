import { randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { JsonObject } from '../../pcp/json.ts';
import { HOUR, MINUTE, SECOND, toUtc } from '../../pcp/time.ts';
import { Interrupted, needed, Unchecked } from '../stops.ts';
import type { Caller } from './caller.ts';
import type { Http } from './http.ts';
import { eventually } from './patience.ts';

const CONSONANTS = 'bcdfghjklmnpqrtvwxz';

/** A word that no context holds, and that no tokenizer or stemmer takes apart. */
export function nonsense(): string {
  return Array.from({ length: 16 }, () => CONSONANTS[randomInt(CONSONANTS.length)]).join('');
}

export interface Draft {
  path: string;
  body: string;
  frontmatter?: JsonObject;
  /** Finds the page. A server may repeat a query, so this proves no leak. */
  query: string;
  /** In its title and body and in no request to read, so an answer that has it shows the page. */
  secret: string;
}

export interface Page extends Draft {
  id?: string;
  updated?: string;
}

/**
 * The pages of one run. PCP has no tool to delete one, so they are made to expire: at the end of
 * the run, or within an hour if it is cut short.
 */
export class Scratch {
  readonly prefix = `pcp-check-${nonsense()}`;
  readonly #paths = new Set<string>();
  readonly #proposals: { path: string; revision: string }[] = [];

  constructor(
    private readonly http: Http,
    private readonly main: Caller,
  ) {}

  draft(keys: JsonObject = {}, query = nonsense()): Draft & { frontmatter: JsonObject } {
    const secret = nonsense();
    const expires = toUtc(this.http.now() + HOUR);
    return {
      path: `${this.prefix}/${nonsense()}`,
      body: `${query} ${secret}\n`,
      frontmatter: { title: `Check ${secret}`, expires, ...keys },
      query,
      secret,
    };
  }

  /** A write that may fail, or that ought to. */
  async attempt({ path, body, frontmatter }: Draft, by = this.main, more: JsonObject = {}) {
    const outcome = await by.call('memory_write', { path, body, frontmatter, ...more });
    if (outcome.succeeded) {
      this.#remember(outcome.value ?? { path });
    }
    return outcome;
  }

  async put(draft: Draft = this.draft(), by = this.main): Promise<Page> {
    const { applied, id, updated } = by.valueOf('memory_write', await this.attempt(draft, by));
    needed(applied, 'needs tokens whose writes are not held for review');
    return { ...draft, id, updated };
  }

  /** Returns once a search finds it, so that not finding it later means something. */
  async putFindable(draft: Draft = this.draft()): Promise<Page> {
    const page = await this.put(draft);
    const isFound = await eventually(async () => {
      const search = { query: page.query, include_stale: true, include_archived: true };
      const { results } = await this.main.get('memory_search', search);
      return results.some(({ path }) => path === page.path);
    });
    needed(
      isFound,
      'a search with --token does not find a page that it wrote; it may lack a scope',
    );
    return page;
  }

  async propose({ path, body, frontmatter }: Draft): Promise<string> {
    const proposal = await this.main.get('memory_propose', { path, body, frontmatter });
    this.#remember(proposal);
    return proposal.revision;
  }

  /** Returns once the page has expired. */
  async expire(draft: Draft): Promise<void> {
    await this.#waitUntil(await this.#expireSoon(draft));
  }

  /** Says what stays behind. */
  async cleanUp(): Promise<string[]> {
    let last = 0;
    try {
      for (const proposal of this.#proposals.splice(0)) {
        await this.main.call('review_resolve', { ...proposal, verb: 'reject' });
      }
      for (const path of [...this.#paths]) {
        const end = await this.#expireSoon({ ...this.draft(), path }).catch(unlessInterrupted);
        last = end ?? last;
      }
    } catch (error) {
      if (!(error instanceof Unchecked)) {
        throw error;
      }
    }
    await this.#waitUntil(last);
    return [...this.#paths].map((path) => `the page ${path}, which expires within an hour`);
  }

  /** A server may refuse a time that has passed, as the first can have if it is slow. */
  async #expireSoon(draft: Draft): Promise<number> {
    for (const delay of [2 * SECOND, 15 * SECOND]) {
      const end = this.http.now() + delay;
      const frontmatter = { ...draft.frontmatter, expires: toUtc(end) };
      if ((await this.attempt({ ...draft, frontmatter })).value?.applied) {
        this.#paths.delete(draft.path);
        return end;
      }
    }
    throw new Unchecked('the server does not let a page expire soon');
  }

  /** Bounded, since the clock is the server's to set. */
  #waitUntil(time: number): Promise<void> {
    return sleep(Math.min(Math.max(0, time - this.http.now()), MINUTE));
  }

  #remember({ path, revision }: { path: string; revision?: string }): void {
    // A server could name any path in its answer, and cleaning up would then overwrite that page.
    if (path.toLowerCase().includes(this.prefix)) {
      this.#paths.add(path);
      this.#proposals.push(...(revision ? [{ path, revision }] : []));
    }
  }
}

/** One page that cannot be removed must not keep the others. */
function unlessInterrupted(error: unknown): undefined {
  if (!(error instanceof Unchecked) || error instanceof Interrupted) {
    throw error;
  }
}
