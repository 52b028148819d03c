import { isInBrowser } from '../../access/caller.ts';
import type { Log } from '../../access/log.ts';
import type { Call } from '../../access/operation.ts';
import { SECOND } from '../../pcp/time.ts';
import { Chore } from '../../search/chore.ts';
import type { Uses } from '../../store/context/page-uses.ts';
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
    await this.#save().catch((err: unknown) => {
      this.log.warn({ err }, 'cannot store how often pages were used');
    });
  }

  async #save(): Promise<void> {
    for (const [contextId, pending] of [...this.#pending]) {
      this.#pending.delete(contextId);
      for (const all = [...pending]; all.length > 0; ) {
        const some = new Map(all.splice(0, PAGES_PER_TRANSACTION));
        await this.store.writeHost((host) => host.pageUses.add(contextId, some));
      }
    }
  }
}

function addTo(all: Map<number, Uses>, key: number, more: Uses | undefined): void {
  const { count = 0, lastAt = 0 } = all.get(key) ?? {};
  if (more) {
    all.set(key, { count: count + more.count, lastAt: Math.max(lastAt, more.lastAt) });
  }
}
