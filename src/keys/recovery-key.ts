import { randomInt } from 'node:crypto';

/** Crockford's base 32, which leaves out the letters that are misread on paper. */
const ALPHABET = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';
const LENGTH = 32;

/** 160 random bits, in groups of four. */
export function newRecoveryKey(): string {
  const characters = Array.from({ length: LENGTH }, () => ALPHABET[randomInt(ALPHABET.length)]);
  return characters.join('').replace(/.{4}(?!$)/g, '$&-');
}

/** Forgives case, spacing and look-alike letters. Undefined for what is no recovery key. */
export function readRecoveryKey(typed: string): string | undefined {
  const key = typed.toUpperCase().replace(/[\s-]/g, '').replace(/O/g, '0').replace(/[IL]/g, '1');
  return key.length === LENGTH && [...key].every((character) => ALPHABET.includes(character))
    ? key
    : undefined;
}
