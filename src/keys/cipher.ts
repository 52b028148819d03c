import {
  createCipheriv,
  createDecipheriv,
  createSecretKey,
  type KeyObject,
  randomBytes,
} from 'node:crypto';
import { PcpError } from '../pcp/errors.ts';

export const KEY_BYTES = 32;

// A sealed value is: key id (4 bytes), nonce (12), ciphertext, tag (16).
export const KEY_ID_BYTES = 4;
export const HEADER_BYTES = KEY_ID_BYTES + 12;
const TAG_BYTES = 16;

export interface SealingKey {
  id: number;
  secret: KeyObject;
}

/** A sealed value was altered, cut short, or moved to another row. */
export class DamagedDataError extends PcpError {
  constructor(identity: string, advice = 'its owner can run: holdall doctor') {
    // Only the kind of row: its key would tell a caller how much else was written.
    const [whole, kind = whole] = identity.split('/');
    super('internal', `stored data is damaged (${kind}); ${advice}`);
  }
}

export function newKeyMaterial(): Buffer {
  return randomBytes(KEY_BYTES);
}

export function toSealingKey(id: number, material: Buffer): SealingKey {
  return { id, secret: createSecretKey(material) };
}

/** AES-256-GCM. `identity` names the row, so that a sealed value opens nowhere else. */
export function seal(key: SealingKey, identity: string, plain: Uint8Array): Buffer {
  const header = randomBytes(HEADER_BYTES);
  header.writeUInt32BE(key.id);
  const cipher = createCipheriv('aes-256-gcm', key.secret, header.subarray(KEY_ID_BYTES));
  cipher.setAAD(Buffer.from(identity));
  return Buffer.concat([header, cipher.update(plain), cipher.final(), cipher.getAuthTag()]);
}

export function keyIdOf(sealed: Buffer): number | undefined {
  // A damaged row can hold a value of any type.
  const isWhole = Buffer.isBuffer(sealed) && sealed.length >= HEADER_BYTES + TAG_BYTES;
  return isWhole ? sealed.readUInt32BE() : undefined;
}

/** How every value that is sealed under a key begins. */
export function keyIdPrefix(id: number): Buffer {
  const prefix = Buffer.alloc(KEY_ID_BYTES);
  prefix.writeUInt32BE(id);
  return prefix;
}

export function unseal(key: SealingKey, identity: string, sealed: Buffer): Buffer {
  if (keyIdOf(sealed) !== key.id) {
    throw new DamagedDataError(identity);
  }
  const nonce = sealed.subarray(KEY_ID_BYTES, HEADER_BYTES);
  const decipher = createDecipheriv('aes-256-gcm', key.secret, nonce);
  decipher.setAAD(Buffer.from(identity));
  decipher.setAuthTag(sealed.subarray(-TAG_BYTES));
  const plain = decipher.update(sealed.subarray(HEADER_BYTES, -TAG_BYTES));
  try {
    decipher.final();
  } catch {
    throw new DamagedDataError(identity);
  }
  return plain;
}
