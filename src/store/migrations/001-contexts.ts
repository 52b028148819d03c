import { ddl } from './ddl.ts';

export const contexts = ddl(`
  CREATE TABLE contexts (
    id          TEXT PRIMARY KEY,
    handle      TEXT NOT NULL UNIQUE,
    kind        TEXT NOT NULL,
    controller  TEXT NOT NULL,
    custody     TEXT NOT NULL,
    features    TEXT NOT NULL,
    last_change BIGINT NOT NULL,
    epoch       INTEGER NOT NULL,
    created_at  BIGINT NOT NULL,
    key_generation         INTEGER NOT NULL,
    staging                TEXT,
    is_locked              INTEGER NOT NULL DEFAULT 0,
    suspended_at           BIGINT,
    successor              TEXT,
    successor_organization TEXT
  );

  -- Outlives its context, so that an old URL never leads to somebody else's.
  CREATE TABLE handles (handle TEXT PRIMARY KEY);

  CREATE TABLE context_keys (
    context_id TEXT NOT NULL REFERENCES contexts ON DELETE CASCADE,
    id         INTEGER NOT NULL,
    purpose    TEXT NOT NULL,
    wrapped    BYTES NOT NULL,
    PRIMARY KEY (context_id, id)
  );

  CREATE TABLE principals (
    context_id   TEXT NOT NULL REFERENCES contexts ON DELETE CASCADE,
    id           TEXT NOT NULL,
    status       TEXT NOT NULL,
    display_name TEXT,
    is_admin     INTEGER NOT NULL,
    is_founder   INTEGER NOT NULL DEFAULT 0,
    account_id   TEXT,
    PRIMARY KEY (context_id, id)
  );
  CREATE UNIQUE INDEX principals_by_account ON principals (account_id, context_id);

  CREATE TABLE grants (
    id           TEXT PRIMARY KEY,
    context_id   TEXT NOT NULL REFERENCES contexts ON DELETE CASCADE,
    principal    TEXT NOT NULL,
    on_behalf_of TEXT,
    partitions   TEXT,
    needs_review INTEGER NOT NULL,
    kind         TEXT NOT NULL,
    client_id    TEXT NOT NULL,
    client_name  TEXT NOT NULL,
    scopes       TEXT NOT NULL,
    toolset      TEXT NOT NULL,
    has_grace    INTEGER NOT NULL,
    created_at   BIGINT NOT NULL,
    last_used_at BIGINT,
    expires_at   BIGINT,
    revoked_at   BIGINT
  );
  CREATE INDEX grants_by_context ON grants (context_id);
  CREATE INDEX grants_by_client ON grants (client_id);

  CREATE TABLE access_tokens (
    hash       TEXT PRIMARY KEY,
    grant_id   TEXT NOT NULL REFERENCES grants ON DELETE CASCADE,
    scopes     TEXT,
    expires_at BIGINT
  );
  CREATE INDEX access_tokens_by_grant ON access_tokens (grant_id);

  -- No foreign key: every request adds a row, and none of them should lock the context's.
  CREATE TABLE audit_entries (
    position     COUNTER,
    context_id   TEXT NOT NULL,
    at           BIGINT NOT NULL,
    principal    TEXT,
    on_behalf_of TEXT,
    grant_id     TEXT,
    categories   TEXT NOT NULL,
    staging      TEXT,
    entry        TEXT NOT NULL
  );
  CREATE INDEX audit_entries_by_context ON audit_entries (context_id, position);
`);
