import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { moveHost } from '#dist/store/move/move-host.js';
import { fillContexts } from '../custody/contexts.js';

/** Fills an empty PostgreSQL by way of SQLite, which is quicker. Gives a token for each handle. */
export async function seed(postgresUrl, settings, { contexts, pages }) {
  const folder = mkdtempSync(join(tmpdir(), 'holdall-bench-'));
  try {
    const tokens = await fillContexts(
      { ...settings, HOLDALL_DATA: folder, HOLDALL_INDEX_MEMORY: '16' },
      Array.from({ length: contexts }, (_, n) => ({ handle: `person-${n}`, pages })),
    );
    const sqliteFile = join(folder, 'holdall.db');
    await moveHost({ sqliteFile, postgresUrl, destination: 'PostgreSQL', progress() {} });
    // As on a host that has run for a while, where no backlog is in doubt.
    await query(
      postgresUrl,
      `INSERT INTO index_marks SELECT DISTINCT id, model, epoch, last_change
       FROM contexts JOIN index_vectors ON context_id = id`,
    );
    await query(postgresUrl, 'VACUUM ANALYZE');
    return tokens;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export async function query(url, text) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}
