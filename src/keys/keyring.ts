import { createHmac } from 'node:crypto';
import { PcpError } from '../pcp/errors.ts';
import { DamagedDataError, keyIdOf, type SealingKey, seal, unseal } from './cipher.ts';

/** Health data has a key of its own (PCP §4.6). The digest key finds rows by sealed values. */
export const KEY_PURPOSES = ['content', 'health', 'digest'] as const;
export type KeyPurpose = (typeof KEY_PURPOSES)[number];

export interface ContextKey extends SealingKey {
  purpose: KeyPurpose;
}

/** One context's unwrapped keys. Values are sealed under the newest key of their purpose. */
export class Keyring {
  readonly #contextId: string;
  readonly #newestFirst: readonly ContextKey[];

  constructor(contextId: string, keys: readonly ContextKey[]) {
    this.#contextId = contextId;
    this.#newestFirst = keys.toSorted((a, b) => b.id - a.id);
  }

  /** `identity` names the row within the context, such as `page/12/3`. */
  seal(identity: string, plain: Uint8Array, purpose: 'content' | 'health' = 'content'): Buffer {
    return seal(this.#current(purpose), `${this.#contextId}/${identity}`, plain);
  }

  /** Throws `DamagedDataError` unless `sealed` is exactly what was sealed for this row. */
  open(identity: string, sealed: Buffer): Buffer {
    const id = keyIdOf(sealed);
    const key = this.#newestFirst.find((candidate) => candidate.id === id);
    if (!key) {
      throw new DamagedDataError(`${this.#contextId}/${identity}`);
    }
    return unseal(key, `${this.#contextId}/${identity}`, sealed);
  }

  /** Equal texts give equal digests, but only for someone who holds this context's keys. */
  digest(kind: string, text: string): Buffer {
    return createHmac('sha256', this.#current('digest').secret).update(`${kind}\0${text}`).digest();
  }

  #current(purpose: KeyPurpose): ContextKey {
    const key = this.#newestFirst.find((candidate) => candidate.purpose === purpose);
    if (!key) {
      throw new PcpError('locked', `this grant does not hold the context's ${purpose} key`);
    }
    return key;
  }
}
