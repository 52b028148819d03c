import { Readable } from 'node:stream';
import { z } from 'zod';
import type { Encryption } from '../../pcp/manifest.ts';
import { invalidInput } from '../../pcp/validation.ts';

export type LockKey = { passphrase: string } | { recipients: readonly string[] };

/** Encrypts with age, so that the holder of the key needs no Holdall to open it (PCP §8.4). */
export interface Lock {
  declaration: Encryption;
  encrypt(plain: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): AsyncIterable<Uint8Array>;
}

export interface Locks {
  /** Encrypts the whole archive. */
  lock?: Lock;
  /** Encrypts the health profile inside it. */
  healthLock?: Lock;
}

export const recipientsSchema = z.array(z.string().max(1000)).max(10);

export async function lockWith(key: LockKey): Promise<Lock> {
  const { Encrypter } = await import('age-encryption');
  const encrypter = new Encrypter();
  if ('passphrase' in key) {
    encrypter.setPassphrase(key.passphrase);
  } else {
    try {
      for (const recipient of key.recipients) {
        encrypter.addRecipient(recipient.trim());
      }
    } catch {
      // The library's message would repeat the text, which may be a private key.
      throw invalidInput(['a recipient must be a public key of age, which starts with age1']);
    }
  }

  return {
    declaration: {
      scheme: 'age',
      ...('passphrase' in key
        ? { key_source: 'user_passphrase' }
        : {
            key_source: 'recipient_public_key',
            // Post-quantum keys are longer than a manifest allows.
            recipients: key.recipients
              .map((text) => text.trim())
              .filter(({ length }) => length <= 1000),
          }),
      key_custody: 'user',
      readable_by: ['principals'],
    },
    async *encrypt(plain) {
      const source = Readable.from(plain, { objectMode: false });
      try {
        const stream = Readable.toWeb(source, { strategy: { highWaterMark: 1 } });
        yield* await encrypter.encrypt(stream as ReadableStream<Uint8Array>);
      } finally {
        source.destroy();
      }
    },
  };
}
