import { createHmac } from 'node:crypto';
import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { SetupError } from '../pcp/errors.ts';
import {
  KEY_BYTES,
  newKeyMaterial,
  type SealingKey,
  seal,
  toSealingKey,
  unseal,
} from './cipher.ts';
import { type ContextKey, KEY_PURPOSES, type KeyPurpose, Keyring } from './keyring.ts';
import { newId } from './random.ts';

export interface WrappedKey {
  id: number;
  purpose: KeyPurpose;
  wrapped: Buffer;
}

/** The key that wraps the keys of every context under `host` custody. */
export class MasterKey {
  readonly #key: SealingKey;

  private constructor(material: Buffer) {
    this.#key = toSealingKey(1, material);
  }

  /** `source` names where the text came from, for the error message. */
  static parse(text: string, source: string): MasterKey {
    const encoded = text.trim();
    const material = Buffer.from(encoded, /^[0-9a-f]{64}$/i.test(encoded) ? 'hex' : 'base64');
    if (material.length !== KEY_BYTES) {
      throw new SetupError(`${source} must hold ${KEY_BYTES} random bytes, in hex or base64.`);
    }
    return new MasterKey(material);
  }

  static read(file: string): MasterKey | undefined {
    return existsSync(file) ? MasterKey.parse(readFileSync(file, 'utf8'), file) : undefined;
  }

  /** When several processes start at once, one file wins whole and all of them use it. */
  static create(file: string): MasterKey {
    const draft = `${file}.${newId('new')}`;
    writeFileSync(draft, `${newKeyMaterial().toString('hex')}\n`, { mode: 0o600, flush: true });
    try {
      linkSync(draft, file);
    } catch (error) {
      if (!existsSync(file)) {
        throw error;
      }
    } finally {
      rmSync(draft);
    }
    return MasterKey.parse(readFileSync(file, 'utf8'), file);
  }

  /** Stored in the database, so that a wrong key is noticed before it seals anything. */
  fingerprint(): string {
    return createHmac('sha256', this.#key.secret).update('fingerprint').digest('hex');
  }

  newContextKeys(contextId: string): WrappedKey[] {
    return KEY_PURPOSES.map((purpose, index) => {
      const id = index + 1;
      const wrapped = seal(this.#key, identityOf(contextId, { id, purpose }), newKeyMaterial());
      return { id, purpose, wrapped };
    });
  }

  unwrap(contextId: string, keys: readonly WrappedKey[]): Keyring {
    const unwrapped = keys.map((key): ContextKey => {
      const material = unseal(this.#key, identityOf(contextId, key), key.wrapped);
      return { ...toSealingKey(key.id, material), purpose: key.purpose };
    });
    return new Keyring(contextId, unwrapped);
  }
}

function identityOf(contextId: string, key: Pick<WrappedKey, 'id' | 'purpose'>): string {
  return `${contextId}/key/${key.purpose}/${key.id}`;
}
