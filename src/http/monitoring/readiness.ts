import { setTimeout as sleep } from 'node:timers/promises';
import type { Host } from '../../host/host.ts';
import { PcpError, SetupError, Unavailable } from '../../pcp/errors.ts';
import { SECOND } from '../../pcp/time.ts';

const PATIENCE = 2 * SECOND;

type Readiness = 'ok' | 'database_unavailable' | 'needs_restart';

/** Anyone may ask, so all who do so at once share one look at the database. */
export function readinessOf(host: Host): () => Promise<Readiness> {
  let looking: Promise<Readiness> | undefined;

  async function look(): Promise<Readiness> {
    try {
      await host.checkUsable();
      return 'ok';
    } catch (err) {
      host.log.warn({ err }, 'not ready');
      return isOutdated(err) ? 'needs_restart' : 'database_unavailable';
    } finally {
      looking = undefined;
    }
  }

  return () => {
    looking ??= look();
    return Promise.race([
      looking,
      sleep(PATIENCE, 'database_unavailable' as const, { ref: false }),
    ]);
  };
}

/** Only our own refusals say so. No restart mends any other failure of a query. */
function isOutdated(error: unknown): boolean {
  return (
    !(error instanceof Unavailable) && (error instanceof PcpError || error instanceof SetupError)
  );
}
