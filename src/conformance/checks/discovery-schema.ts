import { z } from 'zod';
import { CONNECTION_ID } from '../../pcp/connections.ts';
import { featuresSchema, setOf } from '../../pcp/context-descriptor.ts';
import { custodySchema, EXTENSION_ID } from '../../pcp/manifest.ts';
import { contextKindSchema, namespaceSchema, PCP_VERSION } from '../../pcp/names.ts';

const httpUrl = z.url({ protocol: /^https?$/ });
const absent = z.never('must be absent').optional();

const common = {
  pcp_version: z.literal(PCP_VERSION),
  authorization_server: z.url().optional(),
  server_card: z.url().optional(),
};

/** PCP §2.3. */
export const contextDocumentSchema = z.object({
  ...common,
  multi_context: z.literal(false).optional(),
  kind: contextKindSchema,
  controller_type: z.enum(['human', 'org']).optional(),
  mcp_endpoint: z.url(),
  resource_metadata: httpUrl,
  alternate_endpoints: setOf(httpUrl).optional(),
  profile: z.enum(['core', 'team', 'none']).optional(),
  profile_extensions: setOf(namespaceSchema).optional(),
  connections: setOf(z.string().regex(CONNECTION_ID)).optional(),
  extensions: setOf(z.string().regex(new RegExp(`^${EXTENSION_ID}$`))).optional(),
  features: featuresSchema.optional(),
  conformance: setOf(z.enum(['personal', 'team'])).optional(),
  export: z.boolean().optional(),
  encryption: custodySchema,
});

/** PCP §2.2. */
export const rootDocumentSchema = z.object({
  ...common,
  multi_context: z.literal(true),
  context_url_template: z.string().regex(/^https?:\/\/[^{}]*\{context\}[^{}]*$/),
  kind: absent,
  controller_type: absent,
  mcp_endpoint: absent,
  resource_metadata: absent,
  alternate_endpoints: absent,
});
