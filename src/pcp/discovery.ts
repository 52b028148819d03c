import { claimFor } from './claim.ts';
import type { Manifest } from './manifest.ts';
import { type ContextKind, type Feature, PCP_VERSION } from './names.ts';
import { defaultScopes, profileOf } from './scopes.ts';
import type { ToolsetName } from './toolsets.ts';

/** The MCP extension id under which a server declares PCP (§6.6). */
export const PCP_EXTENSION = 'io.github.pcp-protocol/pcp';

/** Our tool extension (§6.5): the tools whose names start with `page_`. */
export const PAGE_EXTENSION = 'holdall.page';

/** And another: `bucket_create`. */
export const BUCKET_EXTENSION = 'holdall.bucket';

/** PCP §2.4. A conversion that is unfinished still declares `host`. */
export function encryptionOf({ custody }: { custody: string }): Manifest['context']['encryption'] {
  return custody === 'user'
    ? { key_custody: 'user', readable_by: ['principals', 'host_in_request'] }
    : { key_custody: 'host', readable_by: ['principals', 'host'] };
}

/** One URL at which a context is served, with the documents that describe it. */
export interface Endpoint {
  issuer: string;
  mcp: string;
  resourceMetadata: string;
  discovery: string;
}

/** `base` is `/c/HANDLE`, or `/mcp` for the short address of the host's first context. */
export function endpointAt(origin: string, base: string): Endpoint {
  const path = base === '/mcp' ? base : `${base}/mcp`;
  return {
    issuer: origin,
    mcp: origin + path,
    resourceMetadata: `${origin}/.well-known/oauth-protected-resource${path}`,
    discovery: `${origin}${base}/.well-known/pcp.json`,
  };
}

/** PCP §2.1. Public, so it holds nothing about the person. */
export function contextDocument(
  context: {
    kind: ContextKind;
    controller: string;
    custody: string;
    features: readonly Feature[];
    profileExtensions: readonly string[];
    connections: readonly string[];
    toolsets: readonly ToolsetName[];
  },
  endpoint: Endpoint,
  alternates: readonly Endpoint[],
): object {
  return {
    pcp_version: PCP_VERSION,
    kind: context.kind,
    controller_type: context.controller.startsWith('org:') ? 'org' : 'human',
    mcp_endpoint: endpoint.mcp,
    resource_metadata: endpoint.resourceMetadata,
    ...(alternates.length > 0 && { alternate_endpoints: alternates.map(({ mcp }) => mcp) }),
    profile: profileOf(context.kind),
    profile_extensions: context.profileExtensions,
    connections: context.connections,
    extensions: [PAGE_EXTENSION, BUCKET_EXTENSION],
    features: context.features,
    export: true,
    conformance: claimFor(context.kind, context.toolsets),
    encryption: encryptionOf(context),
  };
}

/** PCP §2.2. It describes the host, and names none of its contexts. */
export function rootDocument(origin: string): object {
  return {
    pcp_version: PCP_VERSION,
    multi_context: true,
    context_url_template: `${origin}/c/{context}`,
  };
}

/** At the origin of a host with many contexts. No token is issued for this resource. */
export function rootResourceMetadata(origin: string): object {
  return {
    resource: origin,
    resource_name: 'Holdall',
    authorization_servers: [origin],
    bearer_methods_supported: ['header'],
  };
}

/** RFC 9728, as PCP §3.2 narrows it. */
export function resourceMetadata(endpoint: Endpoint, kind: ContextKind): object {
  return {
    resource: endpoint.mcp,
    resource_name: 'Holdall',
    authorization_servers: [endpoint.issuer],
    scopes_supported: defaultScopes(kind),
    bearer_methods_supported: ['header'],
  };
}

/** The `WWW-Authenticate` header of PCP §3.2 and §3.5. */
export function bearerChallenge(
  endpoint: Endpoint,
  scopes: readonly string[],
  error?: 'invalid_token' | 'insufficient_scope',
): string {
  const parameters = [
    `resource_metadata="${endpoint.resourceMetadata}"`,
    `scope="${scopes.join(' ')}"`,
  ];
  return `Bearer ${[...(error ? [`error="${error}"`] : []), ...parameters].join(', ')}`;
}
