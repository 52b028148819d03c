import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { SetupError } from '../pcp/errors.ts';
import type { EmbeddingEndpoint } from '../search/embedder/endpoint-embedder.ts';
import { readEmbeddingEndpoint } from './embedder-settings.ts';
import { type NetworkSettings, toAddressRanges, toListenAddress } from './network-settings.ts';

export interface Settings extends NetworkSettings {
  dataFolder: string;
  databaseUrl?: string;
  masterKey?: string;
  embedder?: string;
  embeddingEndpoint?: EmbeddingEndpoint;
  modelsFolder?: string;
  /** For the search indexes that a process keeps. */
  indexMegabytes: number;
  /** Picks the grant that `holdall stdio` runs under. */
  token?: string;
  rateLimit: boolean;
  /** How long the operator's own backups are kept, for erasure receipts. */
  backupDays?: number;
  /** How long entries of the access log are kept. Without it, for ever. */
  auditDays?: number;
  /** Whether OAuth metadata says that authorization responses carry `iss`. */
  advertiseIss: boolean;
  /** Whether a client may name itself by a URL, which Holdall then fetches. */
  clientDocuments: boolean;
  logLevel: string;
  /** Without it there are no metrics. */
  metricsToken?: string;
  /** How long a server that is told to stop goes on serving, while it says that it is not ready. */
  drainSeconds: number;
  /** How long it then waits for the requests in flight. */
  stopSeconds: number;
}

type Environment = Record<string, string | undefined>;

const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent'];

/** A blank setting counts as absent. A wrong one is a `SetupError` that names it. */
export function readSettings(environment: Environment): Settings {
  function setting<T>(name: string, parse: (text: string, name: string) => T): T | undefined {
    const text = environment[name]?.trim();
    return text ? parse(text, name) : undefined;
  }

  return {
    dataFolder: setting('HOLDALL_DATA', toPath) ?? envPaths('holdall', { suffix: '' }).data,
    databaseUrl: setting('HOLDALL_DATABASE_URL', toDatabaseUrl),
    masterKey: setting('HOLDALL_MASTER_KEY', String),
    publicUrl: setting('HOLDALL_URL', toOrigin),
    alternateUrls: setting('HOLDALL_ALTERNATE_URLS', toOrigins) ?? [],
    allowedOrigins: setting('HOLDALL_ALLOWED_ORIGINS', toOrigins) ?? [],
    listenAddress: setting('HOLDALL_LISTEN', toListenAddress),
    trustedProxies: setting('HOLDALL_TRUSTED_PROXIES', (text, name) =>
      toAddressRanges(toList(text), name),
    ),
    proxyEndsTls: setting('HOLDALL_PROXY_ENDS_TLS', oneOf(['on', 'off'])) === 'on',
    tlsCertFile: setting('HOLDALL_TLS_CERT', toPath),
    tlsKeyFile: setting('HOLDALL_TLS_KEY', toPath),
    embedder: setting('HOLDALL_EMBEDDER', expandHome),
    embeddingEndpoint: readEmbeddingEndpoint((name) => setting(name, String)),
    modelsFolder: setting('HOLDALL_MODELS', toPath),
    indexMegabytes: setting('HOLDALL_INDEX_MEMORY', toMegabytes) ?? 1024,
    token: setting('HOLDALL_TOKEN', String),
    backupDays: setting('HOLDALL_BACKUP_DAYS', wholeNumberOf('days')),
    auditDays: setting('HOLDALL_AUDIT_DAYS', toAuditDays),
    rateLimit: setting('HOLDALL_RATE_LIMIT', oneOf(['on', 'off'])) !== 'off',
    advertiseIss: setting('HOLDALL_ADVERTISE_ISS', oneOf(['on', 'off'])) !== 'off',
    clientDocuments: setting('HOLDALL_CLIENT_DOCUMENTS', oneOf(['on', 'off'])) !== 'off',
    logLevel: setting('HOLDALL_LOG', oneOf(LOG_LEVELS)) ?? 'warn',
    metricsToken: setting('HOLDALL_METRICS_TOKEN', toToken),
    drainSeconds: setting('HOLDALL_DRAIN_SECONDS', wholeNumberOf('seconds')) ?? 0,
    stopSeconds: setting('HOLDALL_STOP_SECONDS', wholeNumberOf('seconds')) ?? 5,
  };
}

export function sqliteFileOf({ dataFolder }: Pick<Settings, 'dataFolder'>): string {
  return join(dataFolder, 'holdall.db');
}

/** No shell expands `~` in an assistant's config file. */
function expandHome(path: string): string {
  return /^~([\\/]|$)/.test(path) ? join(homedir(), path.slice(1)) : path;
}

function toPath(path: string): string {
  return resolve(expandHome(path));
}

function wholeNumberOf(unit: string): (text: string, name: string) => number {
  return (text, name) => {
    if (!/^\d{1,5}$/.test(text)) {
      throw new SetupError(`${name} takes a whole number of ${unit}, such as 30.`);
    }
    return Number(text);
  };
}

/** Zero is refused, since many would mean "no limit" by it. */
function toAuditDays(text: string, name: string): number {
  if (!/^[1-9]\d{0,4}$/.test(text)) {
    const unset = 'Leave it unset to keep every entry.';
    throw new SetupError(`${name} takes a whole number of days from 1, such as 365. ${unset}`);
  }
  return Number(text);
}

function toToken(text: string, name: string): string {
  if (!/^[!-~]{16,}$/.test(text)) {
    throw new SetupError(`${name} takes at least 16 ASCII characters, and no space.`);
  }
  return text;
}

function toMegabytes(text: string, name: string): number {
  if (!/^[1-9]\d{0,6}$/.test(text)) {
    throw new SetupError(`${name} takes a whole number of megabytes, such as 1024.`);
  }
  return Number(text);
}

function toDatabaseUrl(text: string, name: string): string {
  if (!/^postgres(ql)?:\/\//.test(text)) {
    throw new SetupError(`${name} must start with postgres://. Leave it unset to use SQLite.`);
  }
  return text;
}

function toOrigin(text: string, name: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.href !== `${url.origin}/`) {
    throw new SetupError(`${name} takes an origin with no path, such as https://memory.example.`);
  }
  return url.origin;
}

function toList(text: string): string[] {
  return text.split(/[\s,]+/).filter(Boolean);
}

function toOrigins(text: string, name: string): string[] {
  return toList(text).map((origin) => toOrigin(origin, name));
}

function oneOf(choices: readonly string[]): (text: string, name: string) => string {
  return (text, name) => {
    if (!choices.includes(text.toLowerCase())) {
      throw new SetupError(`${name} must be one of: ${choices.join(', ')}.`);
    }
    return text.toLowerCase();
  };
}
