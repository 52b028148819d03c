import type { Generated } from 'kysely';
import type { KeyPurpose } from '../keys/keyring.ts';
import type { ReviewState } from '../pcp/frontmatter.ts';
import type { ContextKind } from '../pcp/names.ts';
import type { ToolsetName } from '../pcp/toolsets.ts';

export type Flag = 0 | 1;

/** The rows that the migrations define. Columns named `sealed…` hold content; the rest do not. */
export interface Tables {
  host_values: { name: string; value: string };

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

  principals: {
    context_id: string;
    id: string;
    status: 'active' | 'suspended' | 'removed';
    display_name: string | null;
    is_admin: Flag;
    /** Whoever made the context. A restore can give them another id. */
    is_founder: Generated<Flag>;
    account_id: string | null;
  };

  grants: {
    id: string;
    context_id: string;
    principal: string;
    on_behalf_of: string | null;
    /** JSON. Set where the grant is narrowed to some partitions. */
    partitions: string | null;
    needs_review: Flag;
    kind: 'oauth' | 'token' | 'stdio' | 'management';
    client_id: string;
    client_name: string;
    scopes: string;
    toolset: ToolsetName;
    has_grace: Flag;
    created_at: number;
    last_used_at: number | null;
    expires_at: number | null;
    revoked_at: number | null;
  };

  access_tokens: {
    hash: string;
    grant_id: string;
    /** Set where the token is narrower than its grant. */
    scopes: string | null;
    expires_at: number | null;
  };

  accounts: {
    id: string;
    name: string;
    folded_name: string;
    password_hash: string;
    created_at: number;
  };

  enrolment_links: { hash: string; context_id: string; principal: string; expires_at: number };

  context_invitations: { hash: string; expires_at: number };

  sign_ins: { hash: string; account_id: string; created_at: number; expires_at: number };

  recovery_links: { account_id: string; hash: string; expires_at: number };

  passkeys: {
    id: string;
    account_id: string;
    name: string;
    /** WebAuthn's relying party id. */
    host_name: string;
    credential_id: string;
    /** COSE, in base64url. */
    public_key: string;
    counter: number;
    created_at: number;
    last_used_at: number | null;
  };

  passkey_challenges: { hash: string; expires_at: number };

  providers: {
    id: string;
    context_id: string;
    /** The organization that chose it. */
    controller: string;
    /** JSON, as is `policy`. */
    metadata: string;
    client_id: string;
    is_private: Flag;
    policy: string | null;
    sealed_secret: Buffer;
  };

  provider_subjects: { context_id: string; principal: string; subject_hash: string };

  /** Sealed under a key that only the browser can derive. */
  provider_attempts: { hash: string; provider_id: string; expires_at: number; sealed: Buffer };

  provider_sign_ins: {
    hash: string;
    provider_id: string;
    subject_hash: string;
    expires_at: number;
  };

  managed_grants: { grant_id: string };

  oauth_clients: {
    id: string;
    name: string;
    /** A JSON array. */
    redirect_uris: string;
    secret_hash: string | null;
    /** A JSON object, with `jwks` or `jwks_uri`. */
    public_keys: string | null;
    /** Set where that context's controller registered the client. */
    context_id: string | null;
    created_at: number;
    approved_at: number | null;
  };

  oauth_assertions: { hash: string; expires_at: number };

  oauth_credentials: {
    hash: string;
    kind: 'code' | 'refresh';
    grant_id: string;
    redirect_uri: string | null;
    code_challenge: string | null;
    asked_scopes: string;
    expires_at: number;
    spent_at: number | null;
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

  /**
   * Also the context's change log: every change gives the row the next `last_change`, and a purged
   * page leaves a row with nothing sealed, so whoever follows the log hears of it.
   */
  pages: {
    context_id: string;
    /** The change that created the page. Internal: it would tell how much else was written. */
    key: number;
    last_change: number;
    version: number;
    id: string | null;
    /** Null once the page has given up its path. */
    path_digest: Buffer | null;
    partition: string;
    sensitive: Flag;
    review_state: ReviewState;
    /** With `author_for`, who sees the page while it is not approved. */
    author: string | null;
    author_for: string | null;
    updated_at: number;
    expires_at: number | null;
    deleted_at: number | null;
    sealed: Buffer | null;
  };

  page_versions: {
    context_id: string;
    page_key: number;
    version: number;
    partition: string;
    sensitive: Flag;
    current_from: number;
    current_until: number;
    sealed: Buffer;
  };

  index_segments: {
    context_id: string;
    format: number;
    after_change: number;
    last_change: number;
    page_keys: Buffer;
    sealed: Buffer;
  };

  index_vectors: {
    position: Generated<number>;
    context_id: string;
    model: string;
    is_full: Flag;
    used_at: number;
    page_keys: Buffer;
    sealed: Buffer;
  };

  page_uses: { context_id: string; page_key: number; uses: number; last_used_at: number };

  chat_endpoints: { context_id: string; sealed: Buffer };

  consolidation_marks: {
    context_id: string;
    partition: string;
    sensitive: Flag;
    last_change: number;
  };

  index_leases: { context_id: string; model: string; holder: string; expires_at: number };

  /** How a context stood when nothing in it was last waiting for this model. */
  index_marks: { context_id: string; model: string; epoch: number; last_change: number };

  rate_counts: { key: string; uses: number; resets_at: number };

  partitions: {
    context_id: string;
    name: string;
    owner: string | null;
    created_at: number;
    /** The row stays, since versions and deleted pages may still name the partition. */
    removed_at: number | null;
    /** 0 where its faded pages are known not to be archived. */
    may_archive: Generated<Flag>;
    /** The label and the description. */
    sealed: Buffer | null;
  };

  partition_access: { context_id: string; partition: string; principal: string; rights: string };

  delegations: { context_id: string; agent: string; human: string };

  proposals: {
    context_id: string;
    id: string;
    page_key: number;
    review_state: ReviewState;
    partition: string;
    sensitive: Flag;
    author: string;
    author_for: string | null;
    proposed_at: number;
    sealed: Buffer;
  };

  files: {
    context_id: string;
    id: string;
    /** An archive held for download, an imported document, or a file that a restore keeps verbatim. */
    kind: 'export' | 'original' | 'kept';
    page_key: number | null;
    created_at: number;
    expires_at: number | null;
    /** Its name, size and hash. Null until all its chunks are stored. */
    sealed: Buffer | null;
  };

  file_chunks: { context_id: string; file_id: string; position: number; sealed: Buffer };

  erasure_receipts: {
    position: Generated<number>;
    context_id: string;
    id: string;
    receipt: string;
  };

  tombstones: { context_id: string; digest: Buffer };

  synced_folders: { context_id: string; digest: Buffer };

  connections: { context_id: string; id: string; enabled: Flag; sealed: Buffer };

  connection_credentials: { context_id: string; id: string; sealed: Buffer };

  profile_documents: { context_id: string; namespace: string; sealed: Buffer };

  profile_extensions: {
    context_id: string;
    namespace: string;
    enabled: Flag;
    sealed_schema: Buffer | null;
  };

  profile_changes: { context_id: string; position: number; sealed: Buffer };
}
