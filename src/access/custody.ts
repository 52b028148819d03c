import type { Keyring } from '../keys/keyring.ts';
import type { MasterKey } from '../keys/master-key.ts';
import type { Context } from '../store/host/contexts.ts';
import type { HostRecords } from '../store/host/host-records.ts';
import type { NewContext } from '../store/host/new-context.ts';

const MAX_KEPT_KEYRINGS = 10_000;

/** Decides who can unwrap a context's keys (PCP §9.1). Under `host` custody the master key can. */
export class Custody {
  readonly #keyrings = new Map<string, Keyring>();

  constructor(
    private readonly host: HostRecords,
    private readonly masterKey: MasterKey,
  ) {}

  /** Whether keys and plaintext may outlive a request. Every cache and background job asks. */
  allowsUnattendedUse(context: Context): boolean {
    return context.custody === 'host';
  }

  async keysOf(context: Context): Promise<Keyring> {
    const name = `${context.id}/${context.epoch}`;
    const kept = this.#keyrings.get(name);
    if (kept) {
      return kept;
    }
    const keys = this.masterKey.unwrap(context.id, await this.host.contexts.hostKeys(context.id));
    if (this.allowsUnattendedUse(context)) {
      if (this.#keyrings.size >= MAX_KEPT_KEYRINGS) {
        this.#keyrings.clear();
      }
      this.#keyrings.set(name, keys);
    }
    return keys;
  }

  /** Stores a new context with fresh keys, inside the caller's transaction. */
  createContext(transaction: HostRecords, context: NewContext, now: number): Promise<Context> {
    return transaction.contexts.create(context, this.masterKey.newContextKeys(context.id), now);
  }
}
