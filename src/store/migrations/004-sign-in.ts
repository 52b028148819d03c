import { ddl } from './ddl.ts';

export const signIn = ddl(`
  CREATE TABLE accounts (
    id            TEXT PRIMARY KEY,
    name          TEXT NOT NULL,
    folded_name   TEXT NOT NULL UNIQUE,
    password_hash TEXT NOT NULL,
    created_at    BIGINT NOT NULL
  );

  CREATE TABLE enrolment_links (
    hash       TEXT PRIMARY KEY,
    context_id TEXT NOT NULL REFERENCES contexts ON DELETE CASCADE,
    principal  TEXT NOT NULL,
    expires_at BIGINT NOT NULL
  );

  CREATE TABLE context_invitations (
    hash       TEXT PRIMARY KEY,
    expires_at BIGINT NOT NULL
  );

  CREATE TABLE sign_ins (
    hash       TEXT PRIMARY KEY,
    account_id TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    created_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
  );

  CREATE TABLE recovery_links (
    account_id TEXT PRIMARY KEY REFERENCES accounts ON DELETE CASCADE,
    hash       TEXT NOT NULL UNIQUE,
    expires_at BIGINT NOT NULL
  );

  CREATE TABLE passkeys (
    id            TEXT PRIMARY KEY,
    account_id    TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    name          TEXT NOT NULL,
    host_name     TEXT NOT NULL,
    credential_id TEXT NOT NULL UNIQUE,
    public_key    TEXT NOT NULL,
    counter       BIGINT NOT NULL,
    created_at    BIGINT NOT NULL,
    last_used_at  BIGINT
  );

  CREATE TABLE passkey_challenges (
    hash       TEXT PRIMARY KEY,
    expires_at BIGINT NOT NULL
  );

  CREATE TABLE oauth_clients (
    id            TEXT PRIMARY KEY,
    name          TEXT NOT NULL,
    redirect_uris TEXT NOT NULL,
    secret_hash   TEXT,
    public_keys   TEXT,
    context_id    TEXT REFERENCES contexts ON DELETE CASCADE,
    created_at    BIGINT NOT NULL,
    approved_at   BIGINT
  );

  CREATE TABLE oauth_assertions (
    hash       TEXT PRIMARY KEY,
    expires_at BIGINT NOT NULL
  );

  CREATE TABLE oauth_credentials (
    hash           TEXT PRIMARY KEY,
    kind           TEXT NOT NULL,
    grant_id       TEXT NOT NULL REFERENCES grants ON DELETE CASCADE,
    redirect_uri   TEXT,
    code_challenge TEXT,
    asked_scopes   TEXT NOT NULL,
    expires_at     BIGINT NOT NULL,
    spent_at       BIGINT
  );
  CREATE INDEX oauth_credentials_by_grant ON oauth_credentials (grant_id);
  CREATE INDEX oauth_credentials_by_expiry ON oauth_credentials (expires_at);
`);
