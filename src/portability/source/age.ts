import { Readable } from 'node:stream';
import { Decrypter } from 'age-encryption';
import { ageIdentityOf } from '../../keys/age-identity.ts';
import { PcpError } from '../../pcp/errors.ts';
import { asDamage } from './faults.ts';

const BINARY = 'age-encryption.org/';
const ARMOR = /^(\uFEFF)?\s*-----BEGIN AGE ENCRYPTED FILE-----/;
const MAX_ARMOR_LINE = 1024;

export interface AgeKeys {
  /** Secret keys, each `AGE-SECRET-KEY-…`. */
  identities?: readonly string[];
  /** Or a recovery key. A function is called only when a file turns out to need one. */
  passphrase?: string | (() => Promise<string | undefined>);
}

export function isAge(head: Buffer): boolean {
  const text = head.toString();
  return text.startsWith(BINARY) || ARMOR.test(text);
}

/** The plaintext of an age file, binary or armored. `what` names the file in a failure. */
export async function* decryptAge(
  file: AsyncIterable<Buffer> | Iterable<Buffer>,
  { head, what, keys }: { head: Buffer; what: string; keys: AgeKeys },
): AsyncGenerator<Uint8Array> {
  const decrypter = new Decrypter();
  let wantsPassphrase = false;
  // Tried first, to learn how the file is locked before anyone is asked for a passphrase.
  decrypter.addIdentity({
    async unwrapFileKey(stanzas) {
      wantsPassphrase = stanzas.some(({ args }) => args[0] === 'scrypt');
      await (wantsPassphrase ? addPassphrase : addIdentities)(decrypter, what, keys);
      return null;
    },
  });
  const binary = ARMOR.test(head.toString()) ? unarmor(file) : file;
  try {
    const stream = Readable.toWeb(Readable.from(binary)) as ReadableStream<Uint8Array>;
    yield* (await decrypter.decrypt(stream)) as unknown as AsyncIterable<Uint8Array>;
  } catch (error) {
    if (error instanceof Error && error.message.startsWith('no identity matched')) {
      const given = wantsPassphrase ? 'that passphrase' : 'the identity or recovery key given';
      throw new PcpError('locked', `${what} does not open with ${given}; give the right one`);
    }
    throw asDamage(what, error);
  }
}

async function typedSecret({ passphrase }: AgeKeys): Promise<string | undefined> {
  return typeof passphrase === 'function' ? passphrase() : passphrase;
}

async function addPassphrase(decrypter: Decrypter, what: string, keys: AgeKeys): Promise<void> {
  const given = await typedSecret(keys);
  if (!given) {
    throw new PcpError('locked', `${what} needs a passphrase; set HOLDALL_PASSPHRASE`);
  }
  decrypter.addPassphrase(given);
}

async function addIdentities(decrypter: Decrypter, what: string, keys: AgeKeys): Promise<void> {
  const identities = keys.identities?.length
    ? keys.identities
    : [ageIdentityOf((await typedSecret(keys)) ?? '') ?? []].flat();
  if (identities.length === 0) {
    const advice = 'give --identity FILE, or your recovery key in place of a passphrase';
    throw new PcpError('locked', `${what} is encrypted to an age key; ${advice}`);
  }
  for (const identity of identities) {
    try {
      decrypter.addIdentity(identity);
    } catch {
      throw new PcpError('invalid_input', 'an age identity is mistyped or cut short');
    }
  }
}

/** The library's own decoder needs the whole file as one string. */
async function* unarmor(file: AsyncIterable<Buffer> | Iterable<Buffer>): AsyncGenerator<Buffer> {
  let rest = '';
  for await (const chunk of file) {
    const lines = (rest + chunk.toString('latin1')).split('\n');
    rest = lines.pop() ?? '';
    if (rest.length > MAX_ARMOR_LINE) {
      throw new RangeError('not age armor');
    }
    yield Buffer.from(lines.filter((line) => !line.includes('-----')).join(''), 'base64');
  }
}
