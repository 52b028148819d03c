import { timingSafeEqual } from 'node:crypto';
import { type Caller, isController, visibilityOf } from '../../../access/caller.ts';
import { MINUTE } from '../../../pcp/time.ts';

export const DOWNLOAD_PATH = '/download';
export const LINK_LIFETIME = 15 * MINUTE;

/** Opens one export under the grant that made it. It is signed, and is not stored. */
export interface Link {
  grantId: string;
  exportId: string;
  expiresAt: number;
  /** Under `user` custody it opens a key slot, so the host must not be able to work it out. */
  secret: string;
}

export function signLink({ keys }: Caller, link: Link): string {
  const claim = `${link.grantId}.${link.exportId}.${link.expiresAt}.${link.secret}`;
  return `${claim}.${keys.digest('export-link', claim).toString('base64url')}`;
}

/** What a key claims to be. Believe it only after `isGenuine`. */
export function parseLink(key: string): Link | undefined {
  const [, grantId, exportId, expiry, secret] =
    /^(\w+)\.(\w+)\.(\d+)\.([\w-]+)\.[\w-]+$/.exec(key) ?? [];
  return grantId && exportId && secret
    ? { grantId, exportId, expiresAt: Number(expiry), secret }
    : undefined;
}

export function isGenuine(caller: Caller, link: Link, key: string): boolean {
  const expected = Buffer.from(signLink(caller, link));
  return expected.length === key.length && timingSafeEqual(expected, Buffer.from(key));
}

/** Everything that decides what goes into a caller's export, as words that can be compared. */
export type Reach = string[];

export function reachOf(caller: Caller): Reach {
  const { partitions, reviewed } = visibilityOf(caller);
  return [
    ...(caller.grant?.scopes ?? []).filter(
      (scope) => scope.endsWith(':read') && caller.scopes.has(scope),
    ),
    ...partitions.map((name) => `read ${name}`),
    ...reviewed.map((name) => `review ${name}`),
    ...(isController(caller) ? ['control'] : []),
  ];
}

/** False once the caller has lost anything that it had when it made the export. */
export function stillReaches(caller: Caller, earlier: Reach): boolean {
  const now = new Set(reachOf(caller));
  return earlier.every((word) => now.has(word));
}
