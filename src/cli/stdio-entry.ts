import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import type { Settings } from '../host/settings.ts';
import { withoutAbsent } from '../pcp/json.ts';

/** Stands for a secret in text that may end up in a log. */
export const SECRET_PLACEHOLDER = '<as set for this server>';

export const TOKEN_PLACEHOLDER = '<from: holdall token create NAME>';

/** Under `user` custody only a token opens the context. */
export function withToken(entry: StdioEntry, token = TOKEN_PLACEHOLDER): StdioEntry {
  return { ...entry, env: { ...entry.env, HOLDALL_TOKEN: token } };
}

export interface StdioEntry {
  command: string;
  args: string[];
  env: Record<string, string | undefined>;
}

export function secretsOf(settings: Settings): StdioEntry['env'] {
  return withoutAbsent({
    HOLDALL_DATABASE_URL: settings.databaseUrl,
    HOLDALL_MASTER_KEY: settings.masterKey,
    HOLDALL_EMBEDDER_KEY: settings.embeddingEndpoint?.key,
  });
}

/**
 * How an assistant starts `holdall stdio`, with placeholders for secrets. Desktop assistants have
 * no shell's PATH, settings or working folder, so all is spelt out.
 */
export function stdioEntry(settings: Settings, client: string, handle?: string): StdioEntry {
  const { embedder, embeddingEndpoint: endpoint } = settings;
  const isFolder = embedder && !endpoint && existsSync(embedder);
  const main = createRequire(import.meta.url).resolve('#dist/cli/main.js');
  const secrets = Object.keys(secretsOf(settings)).map((name) => [name, SECRET_PLACEHOLDER]);
  return {
    command: process.execPath,
    args: [main, 'stdio', '--client', client, ...(handle ? ['--context', handle] : [])],
    env: withoutAbsent({
      HOLDALL_DATA: settings.dataFolder,
      ...Object.fromEntries(secrets),
      HOLDALL_EMBEDDER: isFolder ? resolve(embedder) : embedder,
      HOLDALL_EMBEDDER_URL: endpoint?.url,
      HOLDALL_EMBEDDER_DIMENSIONS: endpoint?.dimensions.toString(),
      HOLDALL_MODELS: settings.modelsFolder,
    }),
  };
}
