import type { Generated } from 'kysely';
import type { KeyPurpose } from '../../keys/keyring.ts';
import type { ContextKind } from '../../pcp/names.ts';
import type { Flag } from './flag.ts';

/** The host, its contexts, their keys and their logs. */
export interface ContextTables {
  host_values: { name: string; value: string };

  rate_counts: { key: string; uses: number; resets_at: number };

  contexts: {
    id: string;
    handle: string;
    kind: ContextKind;
    controller: string;
    /** While `converting`, only people hold the keys, but rows under the host's former ones remain. */
    custody: 'host' | 'converting' | 'user';
    is_locked: Generated<Flag>;
    features: string;
    last_change: number;
    /** The stretch of the change log that a running import has written: see `ImportMarks`. */
    import_after: number | null;
    import_last: number | null;
    epoch: number;
    key_generation: number;
    created_at: number;
    /** The restore that has begun here and has not finished. */
    staging: string | null;
    suspended_at: number | null;
    successor: string | null;
    successor_organization: string | null;
  };

  handles: { handle: string };

  context_keys: {
    context_id: string;
    id: number;
    purpose: KeyPurpose;
    wrapped: Buffer;
  };

  key_slots: {
    id: string;
    context_id: string;
    kind: 'passphrase' | 'recovery' | 'passkey' | 'browser' | 'invitation' | 'grant' | 'download';
    principal: string;
    grant_id: string | null;
    access_token: string | null;
    credential: string | null;
    sign_in: string | null;
    provider_sign_in: string | null;
    passkey: string | null;
    public_key: string;
    /** JSON: a passphrase's salt and cost. */
    stretching: string | null;
    age_recipient: string | null;
    has_health: Flag;
    wrapped: Buffer;
    created_at: number;
    last_used_at: number | null;
    expires_at: number | null;
  };

  audit_entries: {
    position: Generated<number>;
    context_id: string;
    at: number;
    principal: string | null;
    on_behalf_of: string | null;
    grant_id: string | null;
    categories: string;
    /** The restore that brought it. */
    staging: string | null;
    entry: string;
  };

  erasure_receipts: {
    position: Generated<number>;
    context_id: string;
    id: string;
    receipt: string;
  };

  tombstones: { context_id: string; digest: Buffer };
}
