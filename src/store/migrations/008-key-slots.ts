import { ddl } from './ddl.ts';

export const keySlots = ddl(`
  -- The foreign keys see to it that no copy outlives the credential that opens it.
  CREATE TABLE key_slots (
    id               TEXT PRIMARY KEY,
    context_id       TEXT NOT NULL REFERENCES contexts ON DELETE CASCADE,
    kind             TEXT NOT NULL,
    principal        TEXT NOT NULL,
    grant_id         TEXT REFERENCES grants ON DELETE CASCADE,
    access_token     TEXT UNIQUE REFERENCES access_tokens ON DELETE CASCADE,
    credential       TEXT UNIQUE REFERENCES oauth_credentials ON DELETE CASCADE,
    sign_in          TEXT REFERENCES sign_ins ON DELETE CASCADE,
    provider_sign_in TEXT REFERENCES provider_sign_ins ON DELETE CASCADE,
    passkey          TEXT REFERENCES passkeys ON DELETE CASCADE,
    public_key       TEXT NOT NULL UNIQUE,
    stretching       TEXT,
    age_recipient    TEXT,
    has_health       INTEGER NOT NULL,
    wrapped          BYTES NOT NULL,
    created_at       BIGINT NOT NULL,
    last_used_at     BIGINT,
    expires_at       BIGINT
  );
  CREATE INDEX key_slots_by_principal ON key_slots (context_id, principal);
  CREATE INDEX key_slots_by_grant ON key_slots (grant_id);
  CREATE INDEX key_slots_by_sign_in ON key_slots (sign_in);
  CREATE INDEX key_slots_by_provider_sign_in ON key_slots (provider_sign_in);
`);
