import { setTimeout as delay } from 'node:timers/promises';
import { type Clock, SECOND } from '../../pcp/time.ts';
import type { Connection, OAuthSignIn } from '../../store/context/connection-shapes.ts';
import type { ContextRecords } from '../../store/context/context-records.ts';
import { reread } from '../lookup.ts';
import { SignInNeeded } from './failures.ts';

/** Longer than the request that it covers may take. */
const CLAIM_TIME = 20 * SECOND;
const POLL_MS = 100;

export interface Refreshing {
  connection: Connection;
  clock: Clock;
  signal: AbortSignal;
  /** Under the context's lock. Cancelling must not stop it, or a rotated token would be lost. */
  write<T>(work: (records: ContextRecords) => Promise<T>): Promise<T>;
}

/**
 * Gives a sign-in that is newer than `stale`. A refresh token that is spent twice ends its grant,
 * so one request among all processes claims it in the database, and the rest wait for the outcome.
 */
export async function refreshed(refreshing: Refreshing, stale: OAuthSignIn): Promise<OAuthSignIn> {
  const { connection, clock, signal, write } = refreshing;
  for (;;) {
    const { oauth, isClaimed } = await write(async (records) => {
      await reread(records, connection);
      const credentials = await records.connections.credentials(connection.id);
      const { oauth } = credentials;
      if (!oauth || !isSame(oauth, stale) || (oauth.refreshingUntil ?? 0) > clock()) {
        return { oauth, isClaimed: false };
      }
      const claimed = { ...oauth, refreshingUntil: clock() + CLAIM_TIME };
      await records.connections.saveCredentials(connection.id, { ...credentials, oauth: claimed });
      return { oauth, isClaimed: true };
    });
    if (!oauth) {
      throw new SignInNeeded(connection.id);
    }
    if (isClaimed) {
      return spend(refreshing, oauth);
    }
    if (!isSame(oauth, stale)) {
      return oauth;
    }
    await delay(POLL_MS, undefined, { signal });
  }
}

function isSame(one: OAuthSignIn, other: OAuthSignIn): boolean {
  return one.accessToken === other.accessToken && one.expiresAt === other.expiresAt;
}

async function spend(refreshing: Refreshing, before: OAuthSignIn): Promise<OAuthSignIn> {
  const { connection, clock, write } = refreshing;
  const { id, source } = connection;
  const { renew } = await import('./oauth.ts');
  // A failure that may pass leaves the sign-in as it was. A refusal ends it.
  let after: OAuthSignIn | undefined = before;
  try {
    after = source.type === 'remote' ? await renew(id, source, before, clock()) : undefined;
  } finally {
    await write(async (records) => {
      await reread(records, connection);
      const credentials = await records.connections.credentials(id);
      if (credentials.oauth && isSame(credentials.oauth, before)) {
        const oauth = after && { ...after, refreshingUntil: undefined };
        await records.connections.saveCredentials(id, { ...credentials, oauth });
      }
    });
  }
  if (!after) {
    throw new SignInNeeded(id);
  }
  return after;
}
