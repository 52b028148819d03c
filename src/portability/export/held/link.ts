import { timingSafeEqual } from 'node:crypto';
import { type Caller, isController, visibilityOf } from '../../../access/caller.ts';
import { MINUTE } from '../../../pcp/time.ts';

export const DOWNLOAD_PATH = '/download';
export const LINK_LIFETIME = 15 * MINUTE;

/** Opens one export under the grant that made it. It is signed, so nothing of it is stored. */
export interface Link {
  grantId: string;
  exportId: string;
  expiresAt: number;
}

export function signLink({ keys }: Caller, { grantId, exportId, expiresAt }: Link): string {
  const claim = `${grantId}.${exportId}.${expiresAt}`;
  return `${claim}.${keys.digest('export-link', claim).toString('base64url')}`;
}

/** What a key claims to be. Believe it only after `isGenuine`. */
export function parseLink(key: string): Link | undefined {
  const [, grantId, exportId, expiresAt] = /^(\w+)\.(\w+)\.(\d+)\.[\w-]+$/.exec(key) ?? [];
  return grantId && exportId ? { grantId, exportId, expiresAt: Number(expiresAt) } : undefined;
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
