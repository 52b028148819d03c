import { createDecipheriv } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { queryDirectly, storedBytes } from './stored-data.js';

/** GCM is counter mode underneath, so a key opens any part of a value, whatever its tag says. */
function openUnchecked(key, sealed, length) {
  const counter = Buffer.concat([sealed.subarray(4, 16), Buffer.from([0, 0, 0, 2])]);
  return createDecipheriv('aes-256-ctr', key, counter).update(sealed.subarray(16, 16 + length));
}

/**
 * What someone with the master key can make of every stored byte, free space and logs included:
 * wherever the bytes could begin a sealed value, they are decrypted as one.
 */
export async function recoverableText(place) {
  const master = Buffer.from(
    readFileSync(join(place.HOLDALL_DATA, 'master.key'), 'utf8').trim(),
    'hex',
  );
  const keys = await queryDirectly(place, 'SELECT id, wrapped FROM context_keys');
  const bytes = await storedBytes(place);

  const parts = [bytes];
  for (const { id, wrapped } of keys) {
    const key = openUnchecked(master, wrapped, 32);
    const mark = Buffer.from([0, 0, 0, id]);
    for (
      let at = bytes.indexOf(mark);
      at >= 0 && at + 16 < bytes.length;
      at = bytes.indexOf(mark, at + 1)
    ) {
      parts.push(openUnchecked(key, bytes.subarray(at), 8192));
    }
  }
  return Buffer.concat(parts).toString('latin1').toLowerCase();
}
