import { createHash, randomBytes, randomFillSync } from 'node:crypto';

const ID_BYTES = 10;
const idPool = Buffer.alloc(ID_BYTES * 256);
let idOffset = idPool.length;

/** An opaque id. Random, so that it tells nothing about what else exists or when it was made. */
export function newId(prefix: string): string {
  if (idOffset === idPool.length) {
    randomFillSync(idPool);
    idOffset = 0;
  }
  idOffset += ID_BYTES;
  return `${prefix}_${idPool.toString('hex', idOffset - ID_BYTES, idOffset)}`;
}

/** A token, code or cookie value. The prefix lets people and secret scanners recognise it. */
export function newSecret(kind: string): string {
  return `holdall_${kind}_${randomBytes(32).toString('base64url')}`;
}

/** What is stored of a secret. With 256 random bits behind it, a fast hash is enough. */
export function hashSecret(secret: string): string {
  return createHash('sha256').update(secret).digest('base64url');
}
