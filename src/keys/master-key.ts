import { createHmac } from 'node:crypto';
import {
  closeSync,
  existsSync,
  fsyncSync,
  linkSync,
  openSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { SetupError } from '../pcp/errors.ts';
import {
  KEY_BYTES,
  newKeyMaterial,
  type SealingKey,
  seal,
  toSealingKey,
  unseal,
} from './cipher.ts';
import type { ContextKey, KeyPurpose } from './keyring.ts';
import { newId } from './random.ts';

export interface WrappedKey {
  id: number;
  purpose: KeyPurpose;
  wrapped: Buffer;
}

/** The key that wraps the keys of every context under `host` custody. */
export class MasterKey {
  /** Stored in the database, so that a wrong key is noticed before it seals anything. */
  readonly fingerprint: string;
  readonly #key: SealingKey;

  private constructor(material: Buffer) {
    this.#key = toSealingKey(1, material);
    this.fingerprint = createHmac('sha256', material).update('fingerprint').digest('hex');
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
    flushFolder(dirname(file));
    return MasterKey.parse(readFileSync(file, 'utf8'), file);
  }

  wrap(contextId: string, keys: readonly ContextKey[]): WrappedKey[] {
    return keys.map(({ material, ...key }) => {
      if (!material) {
        throw new Error(`The ${key.purpose} key was withheld, and would be lost.`);
      }
      return { ...key, wrapped: seal(this.#key, identityOf(contextId, key), material) };
    });
  }

  unwrap(contextId: string, keys: readonly WrappedKey[]): ContextKey[] {
    return keys.map(({ wrapped, ...key }) => ({
      ...key,
      material: unseal(this.#key, identityOf(contextId, key), wrapped),
    }));
  }
}

/** A key's name must survive a power cut before anything is sealed under it. */
function flushFolder(folder: string): void {
  // Windows cannot flush a folder.
  if (process.platform === 'win32') {
    return;
  }
  const descriptor = openSync(folder, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

function identityOf(contextId: string, key: Pick<WrappedKey, 'id' | 'purpose'>): string {
  return `${contextId}/key/${key.purpose}/${key.id}`;
}
