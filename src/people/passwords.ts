import { hash, verify } from '@node-rs/argon2';
import { z } from 'zod';
import { ARGON2_COST } from '../keys/opener.ts';

export const MIN_PASSWORD_LENGTH = 12;
const MAX_PASSWORD_LENGTH = 256;

/** Length is the only rule: rules about symbols make passwords harder to recall, not to guess. */
export const passwordSchema = z
  .string()
  .min(MIN_PASSWORD_LENGTH, `must have at least ${MIN_PASSWORD_LENGTH} characters`)
  .max(MAX_PASSWORD_LENGTH, `must have at most ${MAX_PASSWORD_LENGTH} characters`);

/** Slow on purpose, so never call it inside a transaction. */
export function hashPassword(password: string): Promise<string> {
  return hash(normalized(password), ARGON2_COST);
}

/** Does the same work without a stored hash, so that timing does not tell which names exist. */
export async function isPassword(password: string, stored: string | undefined): Promise<boolean> {
  if (stored === undefined) {
    await hashPassword(password);
    return false;
  }
  return verify(stored, normalized(password));
}

/** Keyboards differ in how they spell an accented letter. */
function normalized(password: string): string {
  return password.normalize('NFKC');
}
