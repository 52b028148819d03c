import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { describe, onTestFinished } from 'vitest';
import { postgresUrl } from './parts.js';

/** Declares a suite once for each database. `suite` gets 'sqlite' or 'postgres'. */
export function onEachDatabase(title, suite) {
  describe(`${title} on SQLite`, () => suite('sqlite'));
  // The second run of the behaviour tests is about keys, which both databases store alike.
  if (process.env.HOLDALL_TEST_CUSTODY !== 'user') {
    describe.skipIf(!postgresUrl)(`${title} on PostgreSQL`, () => suite('postgres'));
  }
}

export function tempFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'holdall-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

export async function queryPostgres(url, text) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(text)).rows;
  } finally {
    await client.end();
  }
}

/** A schema of its own is as good as an empty database, and far quicker to make. */
async function emptyPostgres() {
  const schema = `test_${randomUUID().replaceAll('-', '')}`;
  await queryPostgres(postgresUrl, `CREATE SCHEMA ${schema}`);
  onTestFinished(() => queryPostgres(postgresUrl, `DROP SCHEMA ${schema} CASCADE`));
  const url = new URL(postgresUrl);
  url.searchParams.set('options', `-c search_path=${schema}`);
  return url.href;
}

/** The settings of an empty Holdall, which is removed when the test ends. */
export async function emptyPlace(database = 'sqlite', overrides = {}) {
  return {
    HOLDALL_DATA: tempFolder(),
    HOLDALL_EMBEDDER: 'none',
    HOLDALL_RATE_LIMIT: 'off',
    ...(database === 'postgres' && { HOLDALL_DATABASE_URL: await emptyPostgres() }),
    ...overrides,
  };
}
