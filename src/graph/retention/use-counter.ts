import { isInBrowser } from '../../access/caller.ts';
import type { Log } from '../../access/log.ts';
import type { Call } from '../../access/operation.ts';
import { SECOND } from '../../pcp/time.ts';
import { Chore } from '../../search/chore.ts';
import type { Uses } from '../../store/context/page-uses.ts';
import type { PageUses } from '../../store/host/page-uses.ts';
import type { Store } from '../../store/store.ts';

const DELAY_MS = 10 * SECOND;
const PAGES_PER_TRANSACTION = 500;

export interface UseServices {
  uses: UseCounter;
}

/**
 * Counts how often pages are found and read, and stores the counts now and then, so that no read
 * waits for them. It holds nothing but numbers, so it needs no keys. A crash loses the last few.
 */
export class UseCounter {
  /** By context, then by page. */
  readonly #pending = new Map<string, Map<number, Uses>>();
  readonly #saving: Chore;

  constructor(
    private readonly store: Store,
    private readonly log: Log,
  ) {
    this.#saving = new Chore((err) => log.warn({ err }, 'cannot store how often pages were used'));
  }

  note({ caller, now }: Call, { key }: { key: number }): void {
    // The dashboard searches at each keystroke, and reads again whenever its tab comes into view.
    if (isInBrowser(caller)) {
      return;
    }
    const pending = this.#pending.get(caller.context.id) ?? new Map<number, Uses>();
    this.#pending.set(caller.context.id, pending);
    addTo(pending, key, { count: 1, lastAt: now });
    this.#saving.schedule(DELAY_MS, () => this.#save());
  }

  /** Of these pages, or of all, hidden ones too: look up only those that the caller can read. */
  async read(call: Call, keys?: readonly number[]): Promise<Map<number, Uses>> {
    let uses = new Map<number, Uses>();
    // In turn with saving, or a count on its way to the database would be missed or doubled.
    await this.#saving.run(async () => {
      uses = await call.records.pageUses.of(keys);
      const pending = this.#pending.get(call.caller.context.id);
      for (const key of keys ?? pending?.keys() ?? []) {
        addTo(uses, key, pending?.get(key));
      }
    });
    return uses;
  }

  async close(): Promise<void> {
    await this.#saving.stop();
    await this.#saving
      .run(() => this.#save())
      .catch((err: unknown) => {
        this.log.warn({ err }, 'cannot store how often pages were used');
      });
  }

  /** What cannot be stored stays pending, for the next time. */
  async #save(): Promise<void> {
    const all = [...this.#pending].flatMap(([contextId, pages]) =>
      [...pages].map(([key, uses]) => ({ contextId, key, ...uses })),
    );
    const busy: PageUses[][] = [];
    for (let at = 0; at < all.length; at += PAGES_PER_TRANSACTION) {
      const some = all.slice(at, at + PAGES_PER_TRANSACTION);
      busy.push(...byContext(await this.#store(some)));
    }
    for (const ofOneContext of busy) {
      // What is left even now belongs to a context that is gone.
      this.#settle(await this.#store(ofOneContext));
    }
  }

  /** In one transaction. Gives back the uses of the contexts whose lock it did not get. */
  async #store(uses: PageUses[]): Promise<PageUses[]> {
    const stored = await this.store.writeHost(async ({ pageUses }) => {
      const free = this.store.isShared ? await pageUses.lock(uses) : uses;
      await pageUses.add(free);
      return free;
    });
    this.#settle(stored);
    const isStored = new Set(stored);
    return uses.filter((use) => !isStored.has(use));
  }

  /** Takes these off the pending counts, which may have risen meanwhile. */
  #settle(uses: readonly PageUses[]): void {
    for (const { contextId, key, count } of uses) {
      const pending = this.#pending.get(contextId) ?? new Map<number, Uses>();
      addTo(pending, key, { count: -count, lastAt: 0 });
      if (pending.get(key)?.count === 0) {
        pending.delete(key);
      }
      if (pending.size === 0) {
        this.#pending.delete(contextId);
      }
    }
  }
}

function byContext(uses: readonly PageUses[]): PageUses[][] {
  const ids = new Set(uses.map(({ contextId }) => contextId));
  return [...ids].map((id) => uses.filter(({ contextId }) => contextId === id));
}

function addTo(all: Map<number, Uses>, key: number, more: Uses | undefined): void {
  const { count = 0, lastAt = 0 } = all.get(key) ?? {};
  if (more) {
    all.set(key, { count: count + more.count, lastAt: Math.max(lastAt, more.lastAt) });
  }
}
