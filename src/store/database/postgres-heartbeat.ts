import { sql as raw } from 'kysely';
import { SECOND } from '../../pcp/time.ts';
import type { Sql } from './database.ts';
import { rest } from './rest.ts';

const INTERVAL = 5 * SECOND;

/**
 * Has PostgreSQL end this transaction, and free its locks, if our machine freezes or is cut off:
 * between two statements, or in the middle of a long answer.
 */
export const endIfSilent = raw`
  set_config('idle_in_transaction_session_timeout', '30s', true),
  set_config('tcp_user_timeout', '30s', true)`;

export interface Heartbeat {
  /** Aborted once it is stopped, or the connection is lost. */
  ended: AbortSignal;
  stop(): Promise<void>;
}

/** Keeps a transaction that waits for other work from counting as silent. */
export function startHeartbeat(transaction: Sql): Heartbeat {
  const life = new AbortController();

  async function beat(): Promise<void> {
    while (await rest(INTERVAL, life.signal)) {
      await raw`SELECT 1`.execute(transaction);
    }
  }

  const beating = beat().catch(() => life.abort());
  return {
    ended: life.signal,
    stop() {
      life.abort();
      return beating;
    },
  };
}
