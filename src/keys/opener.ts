import {
  createPrivateKey,
  createPublicKey,
  diffieHellman,
  hkdfSync,
  type KeyObject,
  randomBytes,
} from 'node:crypto';
import { ARGON2_COST, loadArgon2 } from './argon2.ts';
import {
  KEY_BYTES,
  newKeyMaterial,
  type SealingKey,
  seal,
  toSealingKey,
  unseal,
} from './cipher.ts';

/** What precedes the 32 bytes of an X25519 private key in PKCS #8 (RFC 8410). */
const PKCS8_PREFIX = Buffer.from('302e020100300506032b656e04220420', 'hex');

/** Stored with a passphrase's slot, so that a later release can raise the cost. */
export type Stretching = typeof ARGON2_COST & { salt: string };

export function newStretching(): Stretching {
  return { ...ARGON2_COST, salt: randomBytes(16).toString('base64url') };
}

/**
 * The X25519 key pair that a secret stands for in one context. Only its public half is ever
 * stored, so the host can seal keys to a secret that it does not have, and cannot open them.
 */
export class Opener {
  readonly publicKey: string;
  readonly #privateKey: KeyObject;

  private constructor(material: Buffer) {
    const key = Buffer.concat([PKCS8_PREFIX, material]);
    this.#privateKey = createPrivateKey({ key, format: 'der', type: 'pkcs8' });
    this.publicKey = String(this.#privateKey.export({ format: 'jwk' }).x);
  }

  /** For a secret that nobody can guess: a token, a cookie, a recovery key, a passkey's output. */
  static of(contextId: string, secret: string | Buffer): Opener {
    return new Opener(derive(secret, `opener ${contextId}`));
  }

  /** Slow on purpose, so never call it inside a transaction. */
  static async ofPassphrase(
    contextId: string,
    passphrase: string,
    { salt, ...cost }: Stretching,
  ): Promise<Opener> {
    const { hashRaw } = await loadArgon2();
    const options = { ...cost, salt: Buffer.from(salt, 'base64url') };
    return Opener.of(contextId, await hashRaw(passphrase.normalize('NFKC'), options));
  }

  /** As age and HPKE do it: a key agreed with a throwaway pair, whose public half goes in front. */
  static sealTo(publicKey: string, identity: string, plain: Buffer): Buffer {
    const sender = new Opener(newKeyMaterial());
    const key = sender.#agree(publicKey, sender.publicKey + publicKey);
    return Buffer.concat([Buffer.from(sender.publicKey, 'base64url'), seal(key, identity, plain)]);
  }

  open(identity: string, box: Buffer): Buffer {
    const sender = box.toString('base64url', 0, KEY_BYTES);
    return unseal(this.#agree(sender, sender + this.publicKey), identity, box.subarray(KEY_BYTES));
  }

  #agree(other: string, parties: string): SealingKey {
    const publicKey = createPublicKey({
      key: { kty: 'OKP', crv: 'X25519', x: other },
      format: 'jwk',
    });
    const shared = diffieHellman({ privateKey: this.#privateKey, publicKey });
    return toSealingKey(0, derive(shared, `box ${parties}`));
  }
}

function derive(secret: string | Buffer, use: string): Buffer {
  return Buffer.from(hkdfSync('sha256', secret, 'holdall', use, KEY_BYTES));
}
