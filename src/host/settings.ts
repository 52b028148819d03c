import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { SetupError } from '../pcp/errors.ts';

export interface Settings {
  dataFolder: string;
  databaseUrl?: string;
  masterKey?: string;
  /** The origin at which others reach this host, without a trailing slash. */
  publicUrl?: string;
  /** Browser-based clients that may call the MCP endpoint. */
  allowedOrigins: string[];
  embedder?: string;
  modelsFolder?: string;
  /** Picks the grant that `holdall stdio` runs under. */
  token?: string;
  rateLimit: boolean;
  logLevel: string;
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
    dataFolder: setting('HOLDALL_DATA', toFolder) ?? envPaths('holdall', { suffix: '' }).data,
    databaseUrl: setting('HOLDALL_DATABASE_URL', toDatabaseUrl),
    masterKey: setting('HOLDALL_MASTER_KEY', String),
    publicUrl: setting('HOLDALL_URL', toOrigin),
    allowedOrigins: setting('HOLDALL_ALLOWED_ORIGINS', toOrigins) ?? [],
    embedder: setting('HOLDALL_EMBEDDER', expandHome),
    modelsFolder: setting('HOLDALL_MODELS', toFolder),
    token: setting('HOLDALL_TOKEN', String),
    rateLimit: setting('HOLDALL_RATE_LIMIT', oneOf(['on', 'off'])) !== 'off',
    logLevel: setting('HOLDALL_LOG', oneOf(LOG_LEVELS)) ?? 'warn',
  };
}

/** No shell expands `~` in an assistant's config file. */
function expandHome(path: string): string {
  return /^~([\\/]|$)/.test(path) ? join(homedir(), path.slice(1)) : path;
}

function toFolder(path: string): string {
  return resolve(expandHome(path));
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

function toOrigins(text: string, name: string): string[] {
  return text
    .split(/[\s,]+/)
    .filter(Boolean)
    .map((origin) => toOrigin(origin, name));
}

function oneOf(choices: readonly string[]): (text: string, name: string) => string {
  return (text, name) => {
    if (!choices.includes(text.toLowerCase())) {
      throw new SetupError(`${name} must be one of: ${choices.join(', ')}.`);
    }
    return text.toLowerCase();
  };
}
