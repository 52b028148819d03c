import { ddl } from './ddl.ts';

export const providers = ddl(`
  CREATE TABLE providers (
    id            TEXT PRIMARY KEY,
    context_id    TEXT NOT NULL UNIQUE REFERENCES contexts ON DELETE CASCADE,
    controller    TEXT NOT NULL,
    metadata      TEXT NOT NULL,
    client_id     TEXT NOT NULL,
    is_private    INTEGER NOT NULL,
    policy        TEXT,
    sealed_secret BYTES NOT NULL
  );

  CREATE TABLE provider_subjects (
    context_id   TEXT NOT NULL,
    principal    TEXT NOT NULL,
    subject_hash TEXT NOT NULL UNIQUE,
    PRIMARY KEY (context_id, principal),
    FOREIGN KEY (context_id, principal) REFERENCES principals ON DELETE CASCADE
  );

  CREATE TABLE provider_attempts (
    hash        TEXT PRIMARY KEY,
    provider_id TEXT NOT NULL REFERENCES providers ON DELETE CASCADE,
    expires_at  BIGINT NOT NULL,
    sealed      BYTES NOT NULL
  );

  CREATE TABLE provider_sign_ins (
    hash         TEXT PRIMARY KEY,
    provider_id  TEXT NOT NULL REFERENCES providers ON DELETE CASCADE,
    subject_hash TEXT NOT NULL REFERENCES provider_subjects (subject_hash) ON DELETE CASCADE,
    expires_at   BIGINT NOT NULL
  );

  CREATE TABLE managed_grants (
    grant_id TEXT PRIMARY KEY REFERENCES grants ON DELETE CASCADE
  );
`);
