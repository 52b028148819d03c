import { ddl } from './ddl.ts';

export const searchIndex = ddl(`
  CREATE TABLE index_segments (
    context_id   TEXT NOT NULL REFERENCES contexts ON DELETE CASCADE,
    format       INTEGER NOT NULL,
    after_change BIGINT NOT NULL,
    last_change  BIGINT NOT NULL,
    page_keys    BYTES NOT NULL,
    sealed       BYTES NOT NULL,
    PRIMARY KEY (context_id, format, last_change)
  );

  CREATE TABLE index_vectors (
    position   COUNTER,
    context_id TEXT NOT NULL REFERENCES contexts ON DELETE CASCADE,
    model      TEXT NOT NULL,
    is_full    INTEGER NOT NULL,
    used_at    BIGINT NOT NULL,
    page_keys  BYTES NOT NULL,
    sealed     BYTES NOT NULL
  );
  CREATE INDEX index_vectors_in_order ON index_vectors (context_id, model, position, is_full);

  CREATE TABLE index_leases (
    context_id TEXT NOT NULL REFERENCES contexts ON DELETE CASCADE,
    model      TEXT NOT NULL,
    holder     TEXT NOT NULL,
    expires_at BIGINT NOT NULL,
    PRIMARY KEY (context_id, model)
  );
`);
