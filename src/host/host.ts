import { mkdirSync } from 'node:fs';
import { Custody } from '../access/custody.ts';
import { Gate } from '../access/gate.ts';
import { createLog, type Log } from '../access/log.ts';
import { limitInMemory, type RateLimits, unlimited } from '../access/rate-limit.ts';
import { Runner } from '../access/runner.ts';
import { limitTogether } from '../access/shared-rate-limit.ts';
import { FolderIndexes } from '../connections/folder/note-index.ts';
import type { ConnectionServices } from '../connections/services.ts';
import { Upstreams } from '../connections/upstream/upstreams.ts';
import type { CustodyServices } from '../custody/rotate.ts';
import { UseCounter, type UseServices } from '../graph/retention/use-counter.ts';
import { newId } from '../keys/random.ts';
import { SetupError } from '../pcp/errors.ts';
import { CALLS_AT_ONCE } from '../pcp/limits.ts';
import { FOUNDER } from '../pcp/names.ts';
import type { Clock } from '../pcp/time.ts';
import { endContext } from '../people/end-context.ts';
import type { PreviewServices } from '../people/grant-preview.ts';
import type { ContextErasureServices } from '../portability/erasure/whole-context.ts';
import type { ExportServices } from '../portability/export/exporting.ts';
import { createEmbedder, defaultModelsFolder } from '../search/embedder/create-embedder.ts';
import type { Embedder } from '../search/embedder/embedder.ts';
import { SearchService } from '../search/search-service.ts';
import { Store, type StoreLocation } from '../store/store.ts';
import { loadMasterKey } from './master-key.ts';
import { originOf } from './network-settings.ts';
import { scrub } from './scrub.ts';
import { readServerPort } from './server-port.ts';
import { type Settings, sqliteFileOf } from './settings.ts';
import { VERSION } from './version.ts';

/** What operations need besides their call. */
export type Services = UseServices &
  ConnectionServices &
  CustodyServices &
  PreviewServices &
  ContextErasureServices &
  ExportServices;

/** One process's working parts, wired together. Every door takes this and nothing else. */
export interface Host {
  settings: Settings;
  clock: Clock;
  log: Log;
  store: Store;
  custody: Custody;
  gate: Gate;
  runner: Runner<Services>;
  search: SearchService;
  embedder: Embedder;
  rateLimits: RateLimits;
  /** The context that is also served at `/mcp`, and that commands act on by default. */
  firstContextId: string;
  /** Where a server on this data had last listened when this process started. */
  serverPort: number;
  /** The subscriptions that are open over HTTP. A server ends them when it stops. */
  streams: Set<{ end(): void }>;
  /** Throws if the database is out of reach, or its format or master key is no longer ours. */
  checkUsable(): Promise<void>;
  close(): Promise<void>;
}

export async function openHost(settings: Settings, clock: Clock = Date.now): Promise<Host> {
  const log = createLog(settings.logLevel);
  const embedder = createEmbedder(
    {
      choice: settings.embedder,
      modelsFolder: settings.modelsFolder ?? defaultModelsFolder(),
      endpoint: settings.embeddingEndpoint,
    },
    clock,
  );
  const store = await Store.open(locate(settings), clock(), (backup) => {
    log.warn({ backup }, 'upgraded the database after backing it up');
  });
  try {
    const masterKey = await loadMasterKey(settings, store);
    const custody = new Custody(store.host, masterKey, clock);
    const firstContextId = await ensureFirstContext(store, custody);
    const serverPort = await readServerPort(store);
    const rateLimits = rateLimitsFor(settings, store, clock);
    const budgetBytes = settings.indexMegabytes * 2 ** 20;
    const search = new SearchService({ store, custody, embedder, clock, log, budgetBytes });
    const uses = new UseCounter(store, log);
    const upstreams = new Upstreams({ store, custody, clock, version: VERSION });
    const gate = new Gate(store.host, custody, clock);
    const services: Services = {
      gate,
      upstreams,
      folders: new FolderIndexes(custody),
      search,
      uses,
      clock,
      custody,
      scrub: () => scrub(store, settings, clock()),
      firstContextId,
      countRows: (context) => store.host.contextRemoval.countRows(context.id),
      endContext: (context) => endContext({ store, custody, firstContextId }, context),
      version: VERSION,
      defaultOrigin: originOf(settings, serverPort),
    };
    return {
      settings,
      clock,
      log,
      store,
      custody,
      gate,
      runner: new Runner({
        store,
        clock,
        log,
        rateLimits,
        callsAtOnce: settings.rateLimit ? CALLS_AT_ONCE : Number.POSITIVE_INFINITY,
        services,
        endCall: (call, hasSucceeded) => search.endCall(call, hasSucceeded),
      }),
      search,
      embedder,
      rateLimits,
      firstContextId,
      serverPort,
      streams: new Set(),
      async checkUsable() {
        await store.checkUsable();
        await masterKey(store.host.values);
      },
      async close() {
        await upstreams.close();
        await search.close();
        await uses.close();
        await store.close();
      },
    };
  } catch (error) {
    await store.close();
    throw error;
  }
}

function rateLimitsFor(settings: Settings, store: Store, clock: Clock): RateLimits {
  if (!settings.rateLimit) {
    return unlimited;
  }
  return store.isShared ? limitTogether(store.host.rateCounts, clock) : limitInMemory;
}

function locate({ dataFolder, databaseUrl, masterKey }: Settings): StoreLocation {
  // With both settings, a node keeps nothing on its own disk.
  if (!databaseUrl || !masterKey) {
    try {
      mkdirSync(dataFolder, { recursive: true, mode: 0o700 });
    } catch (cause) {
      const { code } = cause as NodeJS.ErrnoException;
      throw new SetupError(`Cannot use ${dataFolder} (${code}). Set HOLDALL_DATA to a folder.`);
    }
  }
  return databaseUrl ? { postgresUrl: databaseUrl } : { sqliteFile: sqliteFileOf({ dataFolder }) };
}

async function ensureFirstContext(store: Store, custody: Custody): Promise<string> {
  const existing = await store.host.values.get('first_context');
  if (existing) {
    return existing;
  }
  return store.writeHost(async (host) => {
    const id = newId('cx');
    const first = await host.values.settle('first_context', id);
    if (first === id) {
      await host.contexts.claimHandle('me');
      await custody.createContext(host, {
        id,
        handle: 'me',
        kind: 'personal',
        controller: FOUNDER,
      });
    }
    return first;
  });
}
