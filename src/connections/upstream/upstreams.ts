import { bindingOf } from '../../access/caller.ts';
import type { Custody } from '../../access/custody.ts';
import type { Call } from '../../access/operation.ts';
import { type Clock, SECOND } from '../../pcp/time.ts';
import type { Connection, Credentials } from '../../store/context/connection-shapes.ts';
import type { Store } from '../../store/store.ts';
import { reread } from '../lookup.ts';
import { signInWith } from '../settings.ts';
import { withinTimeLimit } from '../time-limit.ts';
import { type Conceal, concealerOf } from './conceal.ts';
import { SignInNeeded } from './failures.ts';
import { type Lease, SessionPool } from './pool.ts';
import { type Refreshing, refreshed } from './refresh.ts';
import type { Session } from './session.ts';

const EXPIRY_MARGIN = 30 * SECOND;

type Work<T> = (session: Session, signal: AbortSignal, conceal: Conceal) => Promise<T>;

interface Parts {
  store: Store;
  custody: Custody;
  clock: Clock;
  version: string;
}

/** Reaches the MCP servers behind connections, each under its own credentials and no caller's. */
export class Upstreams {
  readonly pool: SessionPool;
  readonly #refreshes = new Set<Promise<unknown>>();

  constructor(private readonly parts: Parts) {
    this.pool = new SessionPool(parts.clock, parts.version);
  }

  use<T>(call: Call, connection: Connection, work: Work<T>): Promise<T> {
    const { store, clock } = this.parts;
    const binding = bindingOf(call.caller, call.now);
    const write: Refreshing['write'] = (change) => store.writeContext(binding, change);
    return withinTimeLimit(call, connection, async (signal) => {
      const refreshing = { connection, clock, signal, write };
      try {
        return await this.#signedIn(call, refreshing, work);
      } catch (error) {
        if (error instanceof SignInNeeded) {
          await noteSignIn(refreshing, 'needed');
        }
        throw error;
      }
    });
  }

  disconnect({ key }: Connection): Promise<void> {
    return this.pool.disconnect(key);
  }

  /** Waits for a refresh that is under way, whose answer is the only copy of the next token. */
  async close(): Promise<void> {
    await Promise.allSettled([this.pool.close(), ...this.#refreshes]);
  }

  async #signedIn<T>(call: Call, refreshing: Refreshing, work: Work<T>): Promise<T> {
    const { connection, clock, signal } = refreshing;
    const credentials = await call.records.connections.credentials(connection.id);
    // Checked afterwards, so that these cannot be the credentials of a successor to the id.
    await reread(call.records, connection);

    const attempt = (oauth: Credentials['oauth']) => {
      const used = { ...credentials, oauth };
      return this.pool.use(this.#leaseOf(call, connection, used), signal, async (session) => {
        if (connection.signIn === 'needed') {
          await session.tools(signal);
          await noteSignIn(refreshing, oauth ? 'oauth' : signInWith(used.headers));
        }
        return work(session, signal, concealerOf(connection, used));
      });
    };

    const { oauth } = credentials;
    if (!oauth?.refreshToken) {
      return attempt(oauth);
    }
    if ((oauth.expiresAt ?? Number.POSITIVE_INFINITY) - EXPIRY_MARGIN > clock()) {
      try {
        return await attempt(oauth);
      } catch (error) {
        if (!(error instanceof SignInNeeded)) {
          throw error;
        }
      }
    }
    const refresh = refreshed(refreshing, oauth);
    this.#refreshes.add(refresh);
    return attempt(await refresh.finally(() => this.#refreshes.delete(refresh)));
  }

  #leaseOf({ caller }: Call, { id, key, source }: Connection, credentials: Credentials): Lease {
    if (source.type === 'folder') {
      throw new Error('A folder has no server');
    }
    const { env, oauth } = credentials;
    const headers = new Headers(credentials.headers);
    if (oauth) {
      headers.set('authorization', `Bearer ${oauth.accessToken}`);
    }
    return {
      key,
      target: { id, source, headers: Object.fromEntries(headers), env },
      isShared: this.parts.custody.allowsUnattendedUse(caller.context),
      mayStay: this.#mayStay.bind(this, caller.context.id, id),
    };
  }

  async #mayStay(contextId: string, id: string): Promise<boolean> {
    const { contexts } = this.parts.store.host;
    const context = await contexts.byId(contextId);
    return (
      context !== undefined &&
      this.parts.custody.allowsUnattendedUse(context) &&
      (await contexts.enabledConnections(contextId)).includes(id)
    );
  }
}

function noteSignIn({ connection, write }: Refreshing, signIn: Connection['signIn']) {
  return write(async (records) =>
    records.connections.save({ ...(await reread(records, connection)), signIn }),
  );
}
