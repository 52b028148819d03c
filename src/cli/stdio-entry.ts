import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Settings } from '../host/settings.ts';
import { withoutAbsent } from '../pcp/json.ts';

/** Stands for a secret in text that may end up in a log. */
export const SECRET_PLACEHOLDER = '<as set for this server>';

export interface StdioEntry {
  command: string;
  args: string[];
  env: Record<string, string | undefined>;
}

export function secretsOf({ databaseUrl, masterKey }: Settings): StdioEntry['env'] {
  return withoutAbsent({ HOLDALL_DATABASE_URL: databaseUrl, HOLDALL_MASTER_KEY: masterKey });
}

/**
 * How an assistant starts `holdall stdio`, with placeholders for secrets. Desktop assistants have
 * no shell's PATH, settings or working folder, so all is spelt out.
 */
export function stdioEntry(settings: Settings, client: string, handle?: string): StdioEntry {
  const { embedder } = settings;
  const main = fileURLToPath(new URL('main.js', import.meta.url));
  const secrets = Object.keys(secretsOf(settings)).map((name) => [name, SECRET_PLACEHOLDER]);
  return {
    command: process.execPath,
    args: [main, 'stdio', '--client', client, ...(handle ? ['--context', handle] : [])],
    env: withoutAbsent({
      HOLDALL_DATA: settings.dataFolder,
      ...Object.fromEntries(secrets),
      HOLDALL_EMBEDDER: embedder && existsSync(embedder) ? resolve(embedder) : embedder,
      HOLDALL_MODELS: settings.modelsFolder,
    }),
  };
}
