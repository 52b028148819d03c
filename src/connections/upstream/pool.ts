import { hashSecret } from '../../keys/random.ts';
import { type Clock, MINUTE, SECOND } from '../../pcp/time.ts';
import type { Session } from './session.ts';
import type { Target } from './transports.ts';

const IDLE_TIME = 5 * MINUTE;
const SWEEP_INTERVAL = 5 * SECOND;

export interface Lease {
  /** The connection's own key, so nothing is shared between contexts. */
  key: string;
  target: Target;
  /** Whether a shared session is still wanted. Asked every few seconds. */
  mayStay(): Promise<boolean>;
  /** Whether the session may outlive its request, and serve others. */
  isShared: boolean;
}

interface Entry extends Pick<Lease, 'key' | 'mayStay'> {
  session: Session;
  fingerprint: string;
  users: number;
  usedAt: number;
  /** It takes no new user, and closes when its last one leaves. */
  isRetired: boolean;
}

/** This process's open sessions: at most one in service for each connection. */
export class SessionPool {
  readonly #entries = new Set<Entry>();
  readonly #closing = new Set<Promise<void>>();
  readonly #timer = setInterval(() => this.sweep(), SWEEP_INTERVAL).unref();

  constructor(
    private readonly clock: Clock,
    private readonly version: string,
  ) {}

  async use<T>(
    lease: Lease,
    signal: AbortSignal,
    work: (session: Session) => Promise<T>,
  ): Promise<T> {
    // The client SDK is loaded here, so that a Holdall without connections never pays for it.
    const { Session } = await import('./session.ts');
    signal.throwIfAborted();
    const entry = this.#take(lease, () => new Session(lease.target, this.version));

    let left: Promise<void> | undefined;
    const leave = () => {
      left ??= this.#leave(entry, signal.aborted);
      return left;
    };
    // Work that is stuck ends only when its session is closed.
    signal.addEventListener('abort', leave);
    try {
      return await work(entry.session);
    } finally {
      signal.removeEventListener('abort', leave);
      await leave();
    }
  }

  /** Closes what is idle, and what another process has removed, disabled or locked. */
  async sweep(): Promise<void> {
    for (const entry of [...this.#entries].filter(({ isRetired }) => !isRetired)) {
      const isIdle = entry.users === 0 && this.clock() - entry.usedAt > IDLE_TIME;
      if (isIdle || !(await entry.mayStay().catch(() => false))) {
        await this.#retire(entry);
      }
    }
  }

  async disconnect(key: string): Promise<void> {
    const entries = [...this.#entries].filter((entry) => entry.key === key);
    await Promise.all(entries.map((entry) => this.#close(entry)));
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    await Promise.all([...this.#closing, ...[...this.#entries].map((entry) => this.#close(entry))]);
  }

  #take({ key, target, mayStay, isShared }: Lease, open: () => Session): Entry {
    const fingerprint = hashSecret(JSON.stringify(target));
    const current = [...this.#entries].find((entry) => entry.key === key && !entry.isRetired);
    if (isShared && current?.fingerprint === fingerprint && !current.session.isSpent) {
      current.users++;
      return current;
    }
    if (current) {
      void this.#retire(current);
    }
    const use = { users: 1, usedAt: this.clock(), isRetired: !isShared };
    const entry = { key, mayStay, session: open(), fingerprint, ...use };
    this.#entries.add(entry);
    return entry;
  }

  async #leave(entry: Entry, gaveUp: boolean): Promise<void> {
    entry.users--;
    entry.usedAt = this.clock();
    if (gaveUp || entry.isRetired || entry.session.isSpent) {
      await this.#retire(entry);
    }
  }

  async #retire(entry: Entry): Promise<void> {
    entry.isRetired = true;
    if (entry.users === 0) {
      await this.#close(entry);
    }
  }

  async #close(entry: Entry): Promise<void> {
    if (this.#entries.delete(entry)) {
      const closing = entry.session.close();
      this.#closing.add(closing);
      await closing;
      this.#closing.delete(closing);
    }
  }
}
