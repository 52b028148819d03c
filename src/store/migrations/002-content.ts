import { ddl } from './ddl.ts';

export const content = ddl(`
  CREATE TABLE pages (
    context_id   TEXT NOT NULL REFERENCES contexts ON DELETE CASCADE,
    key          BIGINT NOT NULL,
    last_change  BIGINT NOT NULL,
    version      INTEGER NOT NULL,
    id           TEXT,
    path_digest  BYTES,
    partition    TEXT NOT NULL,
    sensitive    INTEGER NOT NULL,
    review_state TEXT NOT NULL,
    author       TEXT,
    author_for   TEXT,
    updated_at   BIGINT NOT NULL,
    expires_at   BIGINT,
    deleted_at   BIGINT,
    sealed       BYTES,
    PRIMARY KEY (context_id, key)
  );
  CREATE UNIQUE INDEX pages_by_change ON pages (context_id, last_change);
  CREATE UNIQUE INDEX pages_by_id ON pages (context_id, id);
  CREATE UNIQUE INDEX pages_by_path ON pages (context_id, path_digest);
  CREATE INDEX pages_in_bin ON pages (context_id, deleted_at) WHERE deleted_at IS NOT NULL;

  CREATE TABLE page_versions (
    context_id    TEXT NOT NULL REFERENCES contexts ON DELETE CASCADE,
    page_key      BIGINT NOT NULL,
    version       INTEGER NOT NULL,
    partition     TEXT NOT NULL,
    sensitive     INTEGER NOT NULL,
    current_from  BIGINT NOT NULL,
    current_until BIGINT NOT NULL,
    sealed        BYTES NOT NULL,
    PRIMARY KEY (context_id, page_key, version)
  );

  CREATE TABLE page_uses (
    context_id   TEXT NOT NULL REFERENCES contexts ON DELETE CASCADE,
    page_key     BIGINT NOT NULL,
    uses         BIGINT NOT NULL,
    last_used_at BIGINT NOT NULL,
    PRIMARY KEY (context_id, page_key)
  );

  CREATE TABLE profile_documents (
    context_id TEXT NOT NULL REFERENCES contexts ON DELETE CASCADE,
    namespace  TEXT NOT NULL,
    sealed     BYTES NOT NULL,
    PRIMARY KEY (context_id, namespace)
  );

  CREATE TABLE profile_extensions (
    context_id    TEXT NOT NULL REFERENCES contexts ON DELETE CASCADE,
    namespace     TEXT NOT NULL,
    enabled       INTEGER NOT NULL,
    sealed_schema BYTES,
    PRIMARY KEY (context_id, namespace)
  );

  -- Sealed although PCP counts it as metadata: in a third-party schema, member names can be data.
  CREATE TABLE profile_changes (
    context_id TEXT NOT NULL REFERENCES contexts ON DELETE CASCADE,
    position   BIGINT NOT NULL,
    sealed     BYTES NOT NULL,
    PRIMARY KEY (context_id, position)
  );
`);
