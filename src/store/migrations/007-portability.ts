import { ddl } from './ddl.ts';

export const portability = ddl(`
  CREATE TABLE files (
    context_id  TEXT NOT NULL REFERENCES contexts ON DELETE CASCADE,
    id          TEXT NOT NULL,
    kind        TEXT NOT NULL,
    page_key    BIGINT,
    created_at  BIGINT NOT NULL,
    expires_at  BIGINT,
    sealed      BYTES,
    PRIMARY KEY (context_id, id)
  );
  CREATE INDEX files_by_page ON files (context_id, page_key);

  CREATE TABLE file_chunks (
    context_id TEXT NOT NULL,
    file_id    TEXT NOT NULL,
    position   INTEGER NOT NULL,
    sealed     BYTES NOT NULL,
    PRIMARY KEY (context_id, file_id, position),
    FOREIGN KEY (context_id, file_id) REFERENCES files ON DELETE CASCADE
  );

  CREATE TABLE erasure_receipts (
    position   COUNTER,
    context_id TEXT NOT NULL REFERENCES contexts ON DELETE CASCADE,
    id         TEXT NOT NULL,
    receipt    TEXT NOT NULL
  );
  CREATE UNIQUE INDEX erasure_receipts_by_id ON erasure_receipts (context_id, id);

  CREATE TABLE tombstones (
    context_id TEXT NOT NULL REFERENCES contexts ON DELETE CASCADE,
    digest     BYTES NOT NULL,
    PRIMARY KEY (context_id, digest)
  );
`);
