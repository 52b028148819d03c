import type { Socket } from 'node:net';
import pg from 'pg';
import { SECOND } from '../../pcp/time.ts';
import { rest } from './rest.ts';

/** For an answer that was on its way while we asked. */
const GRACE = SECOND;

/** A process that waits for its client is idle, or is sending what does not arrive. */
const BUSY_PROCESSES = `
  SELECT pg_backend_pid() AS own, array(
    SELECT pid FROM pg_stat_activity
    WHERE usename = session_user AND wait_event_type IS DISTINCT FROM 'Client'
  ) AS busy`;

/** The driver keeps the number of the server's process, but its types leave that out. */
type Numbered = pg.Client & { processID: number };

type IsBusy = (client: pg.Client) => boolean;

/**
 * Ends the queries that will never be answered. No time limit could tell those from a long migration
 * or a wait for a lock, so after each `patience` we ask PostgreSQL, over a new connection.
 */
export class QueryWatch {
  /** Shared, so that many slow queries cost one connection. */
  #asking: Promise<IsBusy> | undefined;

  constructor(
    private readonly url: string,
    private readonly patience: number,
  ) {}

  async over<T>(client: pg.Client, answer: Promise<T>): Promise<T> {
    let answered: AbortController | undefined;
    const timer = setTimeout(() => {
      answered = new AbortController();
      void this.#cutOnceLost(client, answered.signal);
    }, this.patience);
    try {
      return await answer;
    } finally {
      clearTimeout(timer);
      answered?.abort();
    }
  }

  async #cutOnceLost(client: pg.Client, answered: AbortSignal): Promise<void> {
    const socket = client.connection.stream as Socket;
    do {
      const heard = socket.bytesRead;
      const isBusy = (await this.#ask())(client);
      if (!isBusy && (await rest(GRACE, answered)) && socket.bytesRead === heard) {
        socket.destroy(new Error('PostgreSQL has gone silent'));
      }
    } while (await rest(this.patience, answered));
  }

  #ask(): Promise<IsBusy> {
    this.#asking ??= askWhoIsBusy(this.url, this.patience).finally(() => {
      this.#asking = undefined;
    });
    return this.#asking;
  }
}

async function askWhoIsBusy(url: string, patience: number): Promise<IsBusy> {
  let asker: Numbered | undefined;
  const timer = setTimeout(() => asker?.connection.stream.destroy(), patience).unref();
  try {
    asker = new pg.Client({ connectionString: url }).on('error', () => {}) as Numbered;
    await asker.connect();
    const [{ own, busy }] = (await asker.query(BUSY_PROCESSES)).rows;
    // A pooler makes up the numbers, so behind one we only learn that the server is there.
    const isPooled = own !== asker.processID;
    return (client) => isPooled || busy.includes((client as Numbered).processID);
  } catch (error) {
    // A server that turns us away, such as a full one, is still there.
    return () => error instanceof pg.DatabaseError;
  } finally {
    void asker?.end().finally(() => clearTimeout(timer));
  }
}
