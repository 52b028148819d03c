import type { ToolsetName } from '../../pcp/toolsets.ts';
import type { Flag } from './flag.ts';

/** Clients, what they were granted, and their secrets. */
export interface GrantTables {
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

  managed_grants: { grant_id: string };

  access_tokens: {
    hash: string;
    grant_id: string;
    /** Set where the token is narrower than its grant. */
    scopes: string | null;
    expires_at: number | null;
  };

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
}
