import { createHmac } from 'node:crypto';
import { PcpError } from '../pcp/errors.ts';
import {
  DamagedDataError,
  keyIdOf,
  newKeyMaterial,
  type SealingKey,
  seal,
  toSealingKey,
  unseal,
} from './cipher.ts';

/**
 * Health data has a key of its own (PCP §4.6). The digest key finds rows by sealed values. The
 * metadata key is the host's under every custody: it seals what must work before anyone unlocks.
 */
const KEY_PURPOSES = ['content', 'health', 'digest', 'metadata'] as const;
export type KeyPurpose = (typeof KEY_PURPOSES)[number];

/** A new digest key would find no row again, and the metadata key guards no content. */
const ROTATED_PURPOSES = ['content', 'health'] as const;

export interface ContextKey {
  id: number;
  purpose: KeyPurpose;
  /** Absent where the holder may only know that this key exists. */
  material?: Buffer;
}

export function firstKeys(): ContextKey[] {
  return freshKeys(KEY_PURPOSES, 0);
}

function freshKeys(purposes: readonly KeyPurpose[], lastId: number): ContextKey[] {
  return purposes.map((purpose, index) => ({
    id: lastId + index + 1,
    purpose,
    material: newKeyMaterial(),
  }));
}

/** The keys of one context that one caller holds. Values are sealed under the newest of a purpose. */
export class Keyring {
  readonly #contextId: string;
  readonly #newestFirst: readonly ContextKey[];
  readonly #usable = new Map<number, SealingKey>();

  constructor(
    contextId: string,
    keys: readonly ContextKey[],
    /** Set where it opens no content. It says what would unlock it. */
    readonly lockedBecause?: string,
  ) {
    this.#contextId = contextId;
    this.#newestFirst = keys.toSorted((a, b) => b.id - a.id);
    for (const { id, material } of keys) {
      if (material) {
        this.#usable.set(id, toSealingKey(id, material));
      }
    }
  }

  /** `identity` names the row within the context, such as `page/12/3`. */
  seal(identity: string, plain: Uint8Array, purpose: KeyPurpose = 'content'): Buffer {
    return seal(this.#current(purpose), `${this.#contextId}/${identity}`, plain);
  }

  /** Throws `DamagedDataError` unless `sealed` is exactly what was sealed for this row. */
  open(identity: string, sealed: Buffer): Buffer {
    const key = this.#use(this.#keyOf(identity, sealed));
    return unseal(key, `${this.#contextId}/${identity}`, sealed);
  }

  sealJson(identity: string, value: object, purpose?: KeyPurpose): Buffer {
    return this.seal(identity, Buffer.from(JSON.stringify(value)), purpose);
  }

  /** Only `sealJson` can have made it, so its shape is not checked again. */
  openJson<T>(identity: string, sealed: Buffer): T {
    return JSON.parse(this.open(identity, sealed).toString());
  }

  /** The same value under the newest key of its purpose. */
  reseal(identity: string, sealed: Buffer): Buffer {
    return this.seal(identity, this.open(identity, sealed), this.#keyOf(identity, sealed).purpose);
  }

  /** Equal texts give equal digests, but only for someone who holds this context's keys. */
  digest(kind: string, text: string): Buffer {
    return createHmac('sha256', this.#current('digest').secret).update(`${kind}\0${text}`).digest();
  }

  /** For wrapping them for another holder. */
  all(): readonly ContextKey[] {
    this.requireUnlocked();
    return this.#newestFirst;
  }

  /** How a rotation begins. */
  withSuccessors(): ContextKey[] {
    return [...freshKeys(ROTATED_PURPOSES, this.#lastId), ...this.all()];
  }

  /** The keys that have a successor. There are some for as long as a rotation is unfinished. */
  retiring(): ContextKey[] {
    return this.#newestFirst.filter((key) => key !== this.#newest(key.purpose));
  }

  /** Where a key has been lost, what it sealed looks damaged and is not. */
  get hasLostKey(): boolean {
    return !this.lockedBecause && !ROTATED_PURPOSES.every((purpose) => this.#newest(purpose));
  }

  requireUnlocked(): void {
    if (this.lockedBecause) {
      throw new PcpError('locked', this.lockedBecause);
    }
  }

  get #lastId(): number {
    return this.#newestFirst[0]?.id ?? 0;
  }

  #keyOf(identity: string, sealed: Buffer): ContextKey {
    const id = keyIdOf(sealed) ?? 0;
    const key = this.#newestFirst.find((candidate) => candidate.id === id);
    if (key) {
      return key;
    }
    this.requireUnlocked();
    const isSuccessor = id > this.#lastId && id <= this.#lastId + ROTATED_PURPOSES.length;
    throw isSuccessor ? keysChanged() : new DamagedDataError(`${this.#contextId}/${identity}`);
  }

  #newest(purpose: KeyPurpose): ContextKey | undefined {
    return this.#newestFirst.find((key) => key.purpose === purpose);
  }

  #current(purpose: KeyPurpose): SealingKey {
    return this.#use(this.#newest(purpose) ?? { id: 0, purpose });
  }

  #use({ id, purpose }: ContextKey): SealingKey {
    const key = this.#usable.get(id);
    if (!key) {
      this.requireUnlocked();
      throw new PcpError('locked', `this grant does not hold the context's ${purpose} key`);
    }
    return key;
  }
}

export function keysChanged(): PcpError {
  return new PcpError('locked', 'the context got new keys or was erased meanwhile; try again');
}
