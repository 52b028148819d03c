import { z } from 'zod';
import { CONNECTION_ID } from './connections.ts';
import { DESCRIPTOR_PATH, featuresSchema, setOf } from './context-descriptor.ts';
import {
  contextKindSchema,
  namespaceSchema,
  PCP_VERSION,
  partitionSchema,
  pathSchema,
  principalSchema,
} from './names.ts';
import { utcSchema } from './time.ts';

export const MANIFEST_VERSION = '2';
export const MANIFEST_PATH = 'manifest.json';
export const AUDIT_PATH = 'audit/log.jsonl';
export const RECEIPTS_PATH = 'erasures/receipts.jsonl';
export const PROFILE_CHANGES_PATH = 'profile/changes.jsonl';

const SEGMENT = '[A-Za-z0-9_][A-Za-z0-9._-]{0,127}';
export const EXTENSION_ID = String.raw`[a-z][a-z0-9-]*(\.[a-z0-9-]+)+`;

const count = z.int().min(0);
const uri = z.string().refine((text) => URL.canParse(text), 'must be a URI');

export const filePathSchema = z
  .string()
  .max(512)
  .regex(new RegExp(`^${SEGMENT}(/${SEGMENT})*$`), 'must be a relative path of plain names');

/** PCP §8.4: how an archive, or one file in it, is encrypted. */
const encryptionSchema = z.strictObject({
  scheme: z.string().min(1).max(50),
  key_source: z.enum(['user_passphrase', 'recipient_public_key', 'principal_key', 'device_key']),
  key_id: z.string().max(200).optional(),
  recipients: z.array(z.string().max(1000)).optional(),
  key_custody: z.enum(['user', 'device']),
  readable_by: setOf(z.enum(['principals', 'escrow'])).refine(
    (parties) => parties.includes('principals'),
    'must include principals',
  ),
});

/** PCP §2.4: what the context promised about its data. */
export const custodySchema = z
  .strictObject({
    key_custody: z.enum(['host', 'user', 'device']),
    readable_by: setOf(z.enum(['principals', 'host_in_request', 'host', 'escrow'])),
    e2e: z.boolean().optional(),
  })
  .refine(({ key_custody, readable_by, e2e }) => {
    const [always, inRequest] = [
      readable_by.includes('host'),
      readable_by.includes('host_in_request'),
    ];
    const fits = {
      host: always && !e2e,
      user: inRequest && !always && !e2e,
      device: !always && !inRequest,
    };
    return readable_by.includes('principals') && fits[key_custody];
  }, 'readable_by and e2e must fit key_custody');

const profileSchema = z
  .strictObject({
    type: z.enum(['core', 'team', 'none']),
    path: z.enum(['profile/core.json', 'profile/team.json']).optional(),
    changes: z.literal(PROFILE_CHANGES_PATH).optional(),
    extensions: z
      .array(
        z.strictObject({
          namespace: namespaceSchema,
          path: filePathSchema,
          schema: uri.optional(),
          special_category: z.boolean().optional(),
        }),
      )
      .optional(),
  })
  .refine(({ type, path }) => !path || path === `profile/${type}.json`, 'path must match type');

const memorySchema = z.strictObject({
  path: z.literal('memory/'),
  page_count: count,
  sensitive_page_count: count,
  review_counts: z
    .strictObject({ approved: count, proposed: count, rejected: count })
    .partial()
    .optional(),
  partition_counts: z.record(partitionSchema, count).optional(),
  revisions: z
    .array(
      z.strictObject({
        file: filePathSchema,
        page: pathSchema,
        revision: z.string().min(1).max(128),
        base_updated: utcSchema.optional(),
      }),
    )
    .optional(),
  history: z.array(z.strictObject({ file: filePathSchema, page: pathSchema })).optional(),
  index_included: z.literal(false),
});

const extensionSchema = z.strictObject({
  id: z.string().regex(new RegExp(`^${EXTENSION_ID}$`)),
  path: z.string().regex(new RegExp(`^extensions/${EXTENSION_ID}/$`)),
  slot: z.enum(['doc', 'handoff']).optional(),
  version: z.string().max(50).optional(),
  registration: uri.optional(),
  items: count,
});

const connectionSchema = z.strictObject({
  id: z.string().regex(CONNECTION_ID),
  path: filePathSchema.optional(),
  credentials_included: z.literal(false),
});

const fileSchema = z.strictObject({
  path: filePathSchema,
  sha256: z.string().regex(/^[a-f0-9]{64}$/),
  bytes: count,
  encryption: encryptionSchema.optional(),
});

export const omissionSchema = z.strictObject({
  what: z.string().min(1).max(200),
  reason: z.enum([
    'not_authorized',
    'encrypted_key_unavailable',
    'unsupported',
    'size_limit',
    'error',
  ]),
  count: count.optional(),
  detail: z.string().max(1000).optional(),
});

export const coverageSchema = z.enum(['full', 'partial']);

/** PCP §8.3. Closed at every level. */
export const manifestSchema = z.strictObject({
  pcp_version: z.literal(PCP_VERSION),
  manifest_version: z.literal(MANIFEST_VERSION),
  exported_at: utcSchema,
  exporter: z.strictObject({
    name: z.string().min(1).max(100),
    version: z.string().max(50).optional(),
    url: uri.optional(),
  }),
  requested_by: principalSchema.optional(),
  context: z.strictObject({
    kind: contextKindSchema,
    controller: principalSchema,
    handle: z.string().max(128).optional(),
    created_at: utcSchema.optional(),
    discovery: uri.optional(),
    features: featuresSchema.optional(),
    path: z.literal(DESCRIPTOR_PATH),
    encryption: custodySchema,
  }),
  coverage: coverageSchema,
  profile: profileSchema,
  memory: memorySchema,
  audit: z.strictObject({
    path: z.literal(AUDIT_PATH),
    entries: count,
    from: utcSchema.optional(),
    to: utcSchema.optional(),
    truncated: z.boolean(),
  }),
  erasures: z.strictObject({ path: z.literal(RECEIPTS_PATH), receipts: count }).optional(),
  extensions: z.array(extensionSchema).optional(),
  connections: z.array(connectionSchema).optional(),
  credentials_included: z.literal(false),
  archive_encryption: encryptionSchema.optional(),
  files: z.array(fileSchema),
  omitted: z.array(omissionSchema).optional(),
});

/** A line of `profile/changes.jsonl`. */
export const profileChangeSchema = z.strictObject({
  at: utcSchema,
  document: z.union([z.enum(['core', 'team']), namespaceSchema]),
  principal: principalSchema.optional(),
  client: z.string().max(512).optional(),
  changed: z.array(z.string().regex(/^(\/[^/]*)*$/)),
});

export type Manifest = z.infer<typeof manifestSchema>;
export type ManifestFile = z.infer<typeof fileSchema>;
export type ManifestExtension = z.infer<typeof extensionSchema>;
export type ManifestConnection = z.infer<typeof connectionSchema>;
export type Encryption = z.infer<typeof encryptionSchema>;
export type Omission = z.infer<typeof omissionSchema>;
