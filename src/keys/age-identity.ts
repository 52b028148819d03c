import { hkdfSync } from 'node:crypto';
import { bech32 } from '@scure/base';
import { KEY_BYTES } from './cipher.ts';
import { readRecoveryKey } from './recovery-key.ts';

/**
 * The age secret key that a recovery key stands for, or undefined for what is no recovery key.
 * No context's id goes into it, so it opens an archive on any host. Archives depend on this.
 */
export function ageIdentityOf(typed: string): string | undefined {
  const key = readRecoveryKey(typed);
  if (!key) {
    return undefined;
  }
  const scalar = new Uint8Array(hkdfSync('sha256', key, 'holdall', 'age identity', KEY_BYTES));
  return bech32.encodeFromBytes('AGE-SECRET-KEY-', scalar).toUpperCase();
}

export async function ageRecipientOf(identity: string): Promise<string> {
  const { identityToRecipient } = await import('age-encryption');
  return identityToRecipient(identity);
}
