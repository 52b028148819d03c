import { createHash } from 'node:crypto';
import { PcpError } from '../pcp/errors.ts';
import { DamagedDataError } from './cipher.ts';
import type { ContextKey } from './keyring.ts';
import { Opener, type Stretching } from './opener.ts';

const CHECKSUM_BYTES = 8;

/** Whom a copy of a context's keys is for. */
export interface Recipient {
  publicKey: string;
  stretching?: Stretching;
  hasHealth: boolean;
}

/** The checksum needs no secret, which is how damage is told from a wrong passphrase. */
export function wrapCopy(contextId: string, to: Recipient, keys: readonly ContextKey[]): Buffer {
  const entries = keys
    .filter(({ purpose }) => purpose !== 'metadata')
    .map(({ id, purpose, material }) => {
      if (purpose === 'health' && !to.hasHealth) {
        return { id, purpose };
      }
      // A copy that silently lacked a key would pass the gap on to everyone at the next rotation.
      if (!material) {
        throw new PcpError('locked', `this request does not hold the ${purpose} key to hand on`);
      }
      return { id, purpose, material: material.toString('base64') };
    });
  const box = Opener.sealTo(
    to.publicKey,
    identityOf(contextId),
    Buffer.from(JSON.stringify(entries)),
  );
  return Buffer.concat([checksumOf(to, box), box]);
}

export function isIntact(to: Recipient, copy: Buffer): boolean {
  return checksumOf(to, copy.subarray(CHECKSUM_BYTES)).equals(copy.subarray(0, CHECKSUM_BYTES));
}

export function openCopy(
  contextId: string,
  to: Recipient,
  copy: Buffer,
  opener: Opener,
): ContextKey[] {
  if (!isIntact(to, copy)) {
    throw new DamagedDataError(identityOf(contextId));
  }
  const plain = opener.open(identityOf(contextId), copy.subarray(CHECKSUM_BYTES));
  const entries: (Omit<ContextKey, 'material'> & { material?: string })[] = JSON.parse(
    String(plain),
  );
  return entries.map(({ material, ...key }) => ({
    ...key,
    material: material === undefined ? undefined : Buffer.from(material, 'base64'),
  }));
}

function identityOf(contextId: string): string {
  return `${contextId}/key-slot`;
}

function checksumOf({ publicKey, stretching }: Recipient, box: Buffer): Buffer {
  const hash = createHash('sha256')
    .update(JSON.stringify([publicKey, stretching]))
    .update(box);
  return hash.digest().subarray(0, CHECKSUM_BYTES);
}
