import { z } from 'zod';
import { ARGON2_COST, loadArgon2 } from '../keys/argon2.ts';

export const MIN_PASSWORD_LENGTH = 12;
const MAX_PASSWORD_LENGTH = 256;

/** Length is the only rule: rules about symbols make passwords harder to recall, not to guess. */
export const passwordSchema = z
  .string()
  .min(MIN_PASSWORD_LENGTH, `must have at least ${MIN_PASSWORD_LENGTH} characters`)
  .max(MAX_PASSWORD_LENGTH, `must have at most ${MAX_PASSWORD_LENGTH} characters`);

/** Slow on purpose, so never call it inside a transaction. */
export async function hashPassword(password: string): Promise<string> {
  const { hash } = await loadArgon2();
  return hash(normalized(password), ARGON2_COST);
}

/** Does the same work without a stored hash, so that timing does not tell which names exist. */
export async function isPassword(password: string, stored: string | undefined): Promise<boolean> {
  if (stored === undefined) {
    await hashPassword(password);
    return false;
  }
  const { verify } = await loadArgon2();
  return verify(stored, normalized(password));
}

/** Keyboards differ in how they spell an accented letter. */
function normalized(password: string): string {
  return password.normalize('NFKC');
}
