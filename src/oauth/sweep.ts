import type { MiddlewareHandler } from 'hono';
import type { Host } from '../host/host.ts';
import { DAY, HOUR } from '../pcp/time.ts';

const UNAPPROVED_CLIENT_LIFETIME = 7 * DAY;

/** Deletes expired rows, at most hourly, as part of the requests that add such rows. */
export function sweepHourly(host: Host): MiddlewareHandler {
  let due = 0;
  return async (_c, next) => {
    await next();
    const now = host.clock();
    if (now >= due) {
      due = now + HOUR;
      // No lookup relies on this, so a failure must not fail the request.
      await sweep(host, now).catch((err) => host.log.warn({ err }, 'cannot delete expired rows'));
    }
  };
}

function sweep(host: Host, now: number): Promise<void> {
  return host.store.writeHost(async (records) => {
    await records.oauthCredentials.removeExpired(now);
    await records.oauthClients.removeUnapproved(now - UNAPPROVED_CLIENT_LIFETIME);
    await records.accounts.removeExpiredSignIns(now);
    await records.enrolmentLinks.removeExpired(now);
  });
}
