import type { Flag } from './flag.ts';

/** How people prove who they are: by an account, or through a provider. */
export interface SignInTables {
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
}
