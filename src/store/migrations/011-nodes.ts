import { sql as raw } from 'kysely';
import type { Migration } from '../database/migrate.ts';
import { ddl } from './ddl.ts';

const tables = ddl(`
  CREATE TABLE rate_counts (
    key       TEXT PRIMARY KEY,
    uses      BIGINT NOT NULL,
    resets_at BIGINT NOT NULL
  );

  CREATE TABLE index_marks (
    context_id  TEXT NOT NULL REFERENCES contexts ON DELETE CASCADE,
    model       TEXT NOT NULL,
    epoch       INTEGER NOT NULL,
    last_change BIGINT NOT NULL,
    PRIMARY KEY (context_id, model)
  );

  -- With these, the sweep finds the contexts that need it without opening the others.
  CREATE INDEX pages_by_expiry ON pages (context_id, expires_at) WHERE expires_at IS NOT NULL;
  ALTER TABLE partitions ADD COLUMN may_archive INTEGER NOT NULL DEFAULT 0;
  UPDATE partitions SET may_archive = 1 WHERE sealed IS NOT NULL;
`);

export const nodes: Migration = async (sql, dialect) => {
  await tables(sql, dialect);
  if (dialect === 'postgres') {
    // Counting then waits for no disk, and a crash only starts the counts again.
    await raw`ALTER TABLE rate_counts SET UNLOGGED`.execute(sql);
  }
};
