import { LRUCache } from 'lru-cache';
import { openCopy } from '../keys/key-copy.ts';
import { type ContextKey, firstKeys, Keyring } from '../keys/keyring.ts';
import type { MasterKey } from '../keys/master-key.ts';
import type { Opener } from '../keys/opener.ts';
import type { Clock } from '../pcp/time.ts';
import type { ContextRecords } from '../store/context/context-records.ts';
import type { Context } from '../store/host/contexts.ts';
import type { HostRecords } from '../store/host/host-records.ts';
import type { HostValues } from '../store/host/host-values.ts';
import type { NewContext } from '../store/host/new-context.ts';
import type { NewSlot, SlotKind } from '../store/keys/slots.ts';
import { forgetLeftovers } from './leftovers.ts';

const NOT_UNLOCKED = 'this context is locked; unlock it with your passphrase or recovery key';
const LOCKED_BY_CONTROLLER = 'this context is locked until its controller unlocks it';

/** Gives the master key that `values` says is in force, which another process may have changed. */
export type MasterKeySource = (values: HostValues) => Promise<MasterKey>;

interface HeldByHost {
  /** As it stood when these were unwrapped. */
  context: Context;
  keys: ContextKey[];
  keyring: Keyring;
}

export function hasUserKeys({ custody }: Pick<Context, 'custody'>): boolean {
  return custody !== 'host';
}

/** After any use of people's own keys. It waits a turn, in which the door words its answer. */
export function forgetSoon({ context }: { context: Context }): void {
  if (hasUserKeys(context)) {
    setImmediate(forgetLeftovers);
  }
}

/** Decides who can unwrap a context's keys (PCP §9.1): the master key, or people's own secrets. */
export class Custody {
  readonly #hostKeys = new LRUCache<string, HeldByHost>({ max: 10_000 });

  constructor(
    private readonly host: HostRecords,
    private readonly masterKey: MasterKeySource,
    private readonly clock: Clock,
  ) {}

  /** Whether keys and plaintext may outlive a request. Every cache and background job asks. */
  allowsUnattendedUse(context: Context): boolean {
    return !hasUserKeys(context);
  }

  /** What the host can open by itself. Under `user` custody that is no content. */
  async keysOf(context: Context): Promise<Keyring> {
    return (await this.#heldByHost(context)).keyring;
  }

  /** What a secret opens, for one request. Undefined if no slot of that principal is for it. */
  async unlock(
    context: Context,
    principal: string,
    opener: Opener,
    kind?: SlotKind,
  ): Promise<Keyring | undefined> {
    const slots = this.host.keySlots(context.id, this.clock());
    const [slot] = await slots.find({ principal, public_key: opener.publicKey });
    if (!slot || (kind && slot.kind !== kind)) {
      return undefined;
    }
    const { keys } = await this.#heldByHost(context);
    return new Keyring(context.id, [...keys, ...openCopy(context.id, slot, slot.wrapped, opener)]);
  }

  /** For a grant while the controller has the context locked (PCP §9.1.5). */
  async suspendedKeysOf(context: Context): Promise<Keyring> {
    return new Keyring(context.id, (await this.#heldByHost(context)).keys, LOCKED_BY_CONTROLLER);
  }

  /** Stores a new context inside the caller's transaction. With `slots`, only they get its keys. */
  async createContext(
    transaction: HostRecords,
    fields: Omit<NewContext, 'custody'>,
    slots: readonly NewSlot[] = [],
  ): Promise<Context> {
    const now = this.clock();
    const custody = slots.length > 0 ? 'user' : 'host';
    const context = await transaction.contexts.create({ ...fields, custody }, now);
    const keys = firstKeys();
    const masterKey = await this.masterKey(transaction.values);
    await transaction.hostKeys.replace(
      context.id,
      masterKey.wrap(context.id, forHost(context, keys)),
    );
    for (const slot of slots) {
      await transaction.keySlots(context.id, now).add(slot, keys);
    }
    return context;
  }

  /** Gives every holder `keys` in place of what they had, inside an operation's commit. */
  async replaceKeys(
    records: ContextRecords,
    context: Pick<Context, 'id' | 'custody'>,
    keys: readonly ContextKey[],
  ): Promise<void> {
    const { host, slots } = records.keys;
    const masterKey = await this.masterKey(host.values);
    await host.keys.replace(context.id, masterKey.wrap(context.id, forHost(context, keys)));
    await slots.removeExpired();
    for (const slot of await slots.find()) {
      await slots.rewrap(slot, keys);
    }
    await records.keys.advanceGeneration();
    this.forget(context);
  }

  /** The contexts whose keys this process has. */
  opened(): Context[] {
    return [...this.#hostKeys.values()].map(({ context }) => context);
  }

  /** Drops what this process knows of the keys that the host held for a context. */
  forget({ id }: Pick<Context, 'id'>): void {
    this.#hostKeys.delete(id);
  }

  async #heldByHost(context: Context): Promise<HeldByHost> {
    let held = this.#hostKeys.get(context.id);
    if (held?.context.keyGeneration !== context.keyGeneration) {
      const wrapped = await this.host.hostKeys.of(context.id);
      const keys = (await this.masterKey(this.host.values)).unwrap(context.id, wrapped);
      const lock = hasUserKeys(context) ? NOT_UNLOCKED : undefined;
      held = { context, keys, keyring: new Keyring(context.id, keys, lock) };
      this.#hostKeys.set(context.id, held);
    }
    return held;
  }
}

function forHost(context: Pick<Context, 'custody'>, keys: readonly ContextKey[]): ContextKey[] {
  return keys.filter(({ purpose }) => purpose === 'metadata' || !hasUserKeys(context));
}
