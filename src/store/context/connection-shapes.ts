import type {
  OAuthDiscoveryState,
  StoredOAuthClientInformation,
} from '@modelcontextprotocol/client';
import type { Access } from '../../pcp/connections.ts';
import type { JsonObject } from '../../pcp/json.ts';

export interface FolderSource {
  type: 'folder';
  folder: string;
  isWritable: boolean;
}

export interface RemoteSource {
  type: 'remote';
  url: string;
  /** The operator allows the URL's origin although it is no public https one. */
  isPrivate: boolean;
}

export interface CommandSource {
  type: 'command';
  command: string;
  args: string[];
  cwd: string;
}

/** A tool of an MCP server, as it was last seen there. */
export interface UpstreamTool {
  /** What we offer it as. It stays the same for as long as the tool is known. */
  name: string;
  upstreamName: string;
  /** Of the server's whole definition, of which the rest is a tidied part. */
  hash: string;
  title: string;
  description: string;
  inputSchema: JsonObject;
  claimsToOnlyRead: boolean;
  /** What the controller decided, and about which definition. */
  decision?: { hash: string; access: Access | 'off' };
  isGone?: boolean;
}

export interface Connection {
  id: string;
  enabled: boolean;
  /** Tells it from an earlier connection that had its id. */
  key: string;
  label?: string;
  source: FolderSource | RemoteSource | CommandSource;
  timeoutSeconds: number;
  signIn: 'none' | 'header' | 'oauth' | 'needed';
  tools: UpstreamTool[];
}

/** What an upstream's authorization server knows us as. */
export interface Registration {
  discovery: OAuthDiscoveryState;
  client: StoredOAuthClientInformation;
  resource?: string;
}

export interface OAuthSignIn extends Registration {
  accessToken: string;
  refreshToken?: string;
  expiresAt?: number;
  /** A process is spending the refresh token, and no other may until then. */
  refreshingUntil?: number;
}

export interface PendingSignIn extends Registration {
  state: string;
  verifier: string;
  redirectUri: string;
  expiresAt: number;
}

export interface Credentials {
  headers?: Record<string, string>;
  env?: Record<string, string>;
  oauth?: OAuthSignIn;
  pending?: PendingSignIn;
}
