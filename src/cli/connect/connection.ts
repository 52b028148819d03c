import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { UsageError } from '../failure.ts';
import type { Session } from '../session.ts';
import {
  SECRET_PLACEHOLDER,
  type StdioEntry,
  secretsOf,
  stdioEntry,
  withToken,
} from '../stdio-entry.ts';
import { describeDatabase } from '../storage.ts';
import { withAddedArgs } from './added-args.ts';
import { ClientGrant } from './client-grant.ts';
import type { Client } from './clients.ts';
import { isTable, type Table } from './config-format.ts';

export const SECRET_VARIABLES = [
  'HOLDALL_DATABASE_URL',
  'HOLDALL_MASTER_KEY',
  'HOLDALL_EMBEDDER_KEY',
];
/** These follow the settings that `connect` runs with. Any other variable is the person's. */
const OUR_VARIABLES = [
  'HOLDALL_DATA',
  'HOLDALL_EMBEDDER',
  'HOLDALL_EMBEDDER_URL',
  'HOLDALL_EMBEDDER_DIMENSIONS',
  'HOLDALL_MODELS',
  ...SECRET_VARIABLES,
];

/** What joins one client to one context: an entry in the client's config, and a grant. */
export class Connection {
  /** The entry's name. Each context has its own, so that a client can use several. */
  readonly name: string;
  readonly grant: ClientGrant;
  readonly #start: StdioEntry;
  readonly #secrets: StdioEntry['env'];

  constructor(
    readonly session: Session,
    readonly client: Client,
  ) {
    const { host, context } = session;
    const handle = context.id === host.firstContextId ? undefined : context.handle;
    this.name = handle ? `holdall-${handle}` : 'holdall';
    this.grant = new ClientGrant(session, client.id);
    const start = stdioEntry(host.settings, client.id, handle);
    this.#start = this.grant.isToken ? withToken(start) : start;
    this.#secrets = secretsOf(host.settings);
  }

  get hasSecrets(): boolean {
    return this.grant.isToken || Object.keys(this.#secrets).length > 0;
  }

  /** A package runner's cache is emptied without warning, and the entry would then lead nowhere. */
  get isFromCache(): boolean {
    return /[\\/](_npx|dlx)[\\/]/.test(this.#start.args[0] ?? '');
  }

  /** Whether an entry starts a Holdall as this client, wherever it and its data were then. */
  recognises(entry: unknown): entry is Table {
    return (
      isTable(entry) &&
      Array.isArray(entry.args) &&
      entry.args.includes('stdio') &&
      entry.args.includes(this.client.id)
    );
  }

  /** Whether it also leads to our data. Otherwise its grant lies in a database that is not open. */
  owns(entry: unknown): entry is Table {
    if (!this.recognises(entry)) {
      return false;
    }
    const { HOLDALL_DATA: folder, HOLDALL_DATABASE_URL: url } = envOf(entry);
    const { settings } = this.session.host;
    const databaseUrl = url === SECRET_PLACEHOLDER ? settings.databaseUrl : String(url ?? '');
    const hasMoved = typeof folder === 'string' && isAbsolute(folder) && !existsSync(folder);
    return (
      (folder === settings.dataFolder || hasMoved) &&
      describeDatabase({ ...settings, databaseUrl }) === describeDatabase(settings)
    );
  }

  /** The same entry with a token that works, where the context needs one. Allow the grant first. */
  async withWorkingToken(entry: Table, old: Table | undefined): Promise<Table> {
    if (!this.grant.isToken) {
      return entry;
    }
    const token = await this.grant.token(envOf(old).HOLDALL_TOKEN);
    return { ...entry, env: { ...envOf(entry), HOLDALL_TOKEN: token } };
  }

  entryToShow(withSecrets: boolean): Table {
    const env = { ...this.#start.env, ...(withSecrets && this.#secrets) };
    return { ...this.client.extras, ...this.#start, env };
  }

  /** Keeps what the person or the client added to the `old` entry, and secrets that still apply. */
  entryToWrite(old: Table | undefined, withSecrets: boolean): Table {
    const entry = this.entryToShow(withSecrets);
    const known = Object.entries(envOf(entry)).filter(([, value]) => value !== SECRET_PLACEHOLDER);
    const stillNeeded = this.owns(old) ? this.#secrets : {};
    const kept = Object.entries(envOf(old)).filter(
      ([name]) => !OUR_VARIABLES.includes(name) || name in stillNeeded,
    );
    const env = Object.fromEntries([...kept, ...known]);
    const missing = Object.keys(this.#secrets).filter(
      (name) => (env[name] ?? SECRET_PLACEHOLDER) === SECRET_PLACEHOLDER,
    );
    if (missing.length > 0) {
      throw new UsageError(
        `${this.client.name} needs ${missing.join(' and ')} to open your data. Add ` +
          '--with-secrets to write that into its config, or --print to fill it in yourself.',
      );
    }
    return { ...old, ...entry, args: withAddedArgs(this.#start.args, old), env };
  }
}

function envOf(entry: Table | undefined): Table {
  return isTable(entry?.env) ? entry.env : {};
}
