import { invalidInput } from '../pcp/validation.ts';
import type { Caller } from './caller.ts';

/** Sealed, and of one length, because a row's position tells how much else was written. */
export function sealCursor({ keys }: Caller, listing: string, position: number): string {
  const plain = Buffer.alloc(Float64Array.BYTES_PER_ELEMENT);
  plain.writeDoubleBE(position);
  return keys.seal(`${listing}-cursor`, plain, 'metadata').toString('base64url');
}

export function openCursor({ keys }: Caller, listing: string, cursor: string): number {
  try {
    return keys.open(`${listing}-cursor`, Buffer.from(cursor, 'base64url')).readDoubleBE();
  } catch {
    throw invalidInput([
      'cursor: must be a next_cursor of this listing; leave it out to start over',
    ]);
  }
}
