import { LRUCache } from 'lru-cache';
import type { Host } from '../../host/host.ts';
import { HOUR, MINUTE, SECOND } from '../../pcp/time.ts';
import { FetchFailure, fetchJson } from '../../remote/fetch-json.ts';
import { internet } from '../../remote/network.ts';
import { throttle } from '../../web/limits.ts';
import { OAuthError } from '../errors.ts';

const FETCH_TIME = 5 * SECOND;
const MAX_CACHED = 500;
export const CACHE_TIME = { least: MINUTE, usual: 15 * MINUTE, most: HOUR };

export interface DocumentKind<T> {
  /** What errors call it. */
  title: string;
  maxBytes: number;
  /** Throws an `OAuthError` for a document that cannot be used, which is then not cached. */
  read(json: unknown, url: string): T;
}

interface Lookup {
  /** Whether somebody has approved the client that the document belongs to. */
  wasApproved: boolean;
  /** The address that the request came from. */
  address: string;
  maxAge?: number;
}

interface Entry<T> {
  value: Promise<T>;
  fetchedAt: number;
  lifetime: number;
}

/** A document that did not arrive, unlike one that did and is at fault. */
export class UnfetchedDocument extends OAuthError {}

/** One kind of document that clients publish. Nothing stale is ever used, even if a fetch fails. */
export class RemoteDocuments<T> {
  readonly #cache = new LRUCache<string, Entry<T>>({ max: MAX_CACHED });
  readonly #limitAddress: (key: string) => Promise<void>;
  readonly #limitSource: (key: string) => Promise<void>;
  readonly #limitStrangers: (key: string) => Promise<void>;

  constructor(
    private readonly host: Host,
    private readonly kind: DocumentKind<T>,
  ) {
    this.#limitAddress = throttle(host, `${kind.title} by address`, 5);
    this.#limitSource = throttle(host, `${kind.title} by source`, 20);
    this.#limitStrangers = throttle(host, `${kind.title} of strangers`, 60);
  }

  /** Simultaneous lookups share one fetch. */
  get(url: string, { wasApproved, address, maxAge = CACHE_TIME.most }: Lookup): Promise<T> {
    const now = this.host.clock();
    const cached = this.#cache.get(url);
    if (cached && now - cached.fetchedAt < Math.min(cached.lifetime, maxAge)) {
      return cached.value;
    }
    const value = this.#fetch(url, { wasApproved, address }).then(
      (fetched) => {
        entry.lifetime = fetched.lifetime;
        return fetched.value;
      },
      (error) => {
        this.#cache.delete(url);
        throw error;
      },
    );
    const entry: Entry<T> = { value, fetchedAt: now, lifetime: CACHE_TIME.least };
    this.#cache.set(url, entry);
    return value;
  }

  async #fetch(
    url: string,
    { wasApproved, address }: Lookup,
  ): Promise<{ value: T; lifetime: number }> {
    if (wasApproved) {
      // It counts alone, so that made-up URLs on its host cannot lock it out.
      await this.#limitSource(url);
    } else {
      // The address first, so that one caller cannot use up what all share.
      await this.#limitAddress(address);
      await this.#limitSource(new URL(url).hostname);
      await this.#limitStrangers('all');
    }
    try {
      const limits = { bytes: this.kind.maxBytes, milliseconds: FETCH_TIME };
      const { json, cacheControl } = await fetchJson(new URL(url), limits, internet);
      return { value: this.kind.read(json, url), lifetime: lifetimeOf(cacheControl) };
    } catch (error) {
      throw error instanceof FetchFailure ? this.#refusal(error) : error;
    }
  }

  #refusal({ isTransient, message }: FetchFailure): OAuthError {
    const code = isTransient ? 'temporarily_unavailable' : 'invalid_client';
    return new UnfetchedDocument(code, `The client's ${this.kind.title} ${message}.`);
  }
}

function lifetimeOf(cacheControl: string): number {
  if (/\bno-(store|cache)\b/i.test(cacheControl)) {
    return CACHE_TIME.least;
  }
  const [, seconds] = /\bmax-age=(\d+)/i.exec(cacheControl) ?? [];
  const asked = seconds ? Number(seconds) * SECOND : CACHE_TIME.usual;
  return Math.min(Math.max(asked, CACHE_TIME.least), CACHE_TIME.most);
}
