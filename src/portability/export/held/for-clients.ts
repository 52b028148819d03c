import { z } from 'zod';
import { entrust } from '../../../access/entrust.ts';
import { type Call, defineOperation, withScopes } from '../../../access/operation.ts';
import { newSecret } from '../../../keys/random.ts';
import { PcpError } from '../../../pcp/errors.ts';
import { coverageSchema } from '../../../pcp/manifest.ts';
import { toUtc } from '../../../pcp/time.ts';
import { downloadOf, downloadSchema } from '../../stored-files.ts';
import { lockWith, recipientsSchema } from '../encryption.ts';
import type { ExportServices } from '../exporting.ts';
import { holdExport, requireHeld } from './holding.ts';
import { DOWNLOAD_PATH, LINK_LIFETIME, signLink, stillReaches } from './link.ts';

const BY_CLIENT = {
  admit: withScopes('export:read'),
  channel: 'export',
  categories: ['export'],
} as const;

const WITHOUT_SERVER =
  'The link works only while "holdall serve" runs at that address. Otherwise the user can run ' +
  '"holdall export FILE".';

/** PCP §8.1 item 2: the right to bundle is no right to read, so no access list is lifted. */
export const requestExport = defineOperation({
  ...BY_CLIENT,
  action: 'export_create',
  input: z.object({
    encrypt_to: recipientsSchema
      .optional()
      .describe(
        "The user's age public keys (age1…). Without any, it is encrypted only if the notes say so.",
      ),
    include_audit: z.boolean().default(true).describe('Include the access log.'),
  }),
  output: z.object({
    export_id: z.string(),
    status: z.literal('ready'),
    coverage: coverageSchema,
    download_url: z.string(),
    expires_at: z.string(),
    name: z.string(),
    sha256: z.string(),
    bytes: z.int(),
    page_count: z.int(),
    notes: z.array(z.string()).optional(),
  }),
  async run(call, { encrypt_to = [], include_audit }, services: ExportServices) {
    const { caller } = call;
    const secret = newSecret('link');
    const request = {
      version: services.version,
      includeAudit: include_audit,
      lock: encrypt_to.length > 0 ? await lockWith({ recipients: encrypt_to }) : undefined,
    };
    let expiresAt = 0;
    const { id, name, sha256, bytes, details } = await holdExport(call, request, (records) => {
      expiresAt = services.clock() + LINK_LIFETIME;
      return entrustToLink(call, records, secret, expiresAt);
    });
    const key = signLink(caller, { grantId: details.maker, exportId: id, expiresAt, secret });
    const notes = [...(details.notes ?? []), ...(caller.origin ? [] : [WITHOUT_SERVER])];
    return {
      export_id: id,
      status: 'ready' as const,
      coverage: details.coverage,
      download_url: `${caller.origin ?? services.defaultOrigin}${DOWNLOAD_PATH}?key=${key}`,
      expires_at: toUtc(expiresAt),
      name,
      sha256,
      bytes,
      page_count: details.page_count,
      ...(notes.length > 0 && { notes }),
    };
  },
});

async function entrustToLink(
  call: Call,
  records: Call['records'],
  secret: string,
  expiresAt: number,
): Promise<void> {
  const grant = call.caller.grant && (await records.grants.byId(call.caller.grant.id));
  // An export takes long enough for a revocation to come between.
  if (!grant || grant.revokedAt !== null) {
    throw new PcpError('forbidden', 'only a grant that is in force gets a link');
  }
  const { principal, id: grantId } = grant;
  const slot = { kind: 'download', principal, grantId, hasHealth: false, expiresAt } as const;
  await entrust(call, records, secret, slot);
}

/** Runs under the grant that made the link, so narrowing or revoking that ends the link too. */
export const followExportLink = defineOperation({
  ...BY_CLIENT,
  action: 'export.download',
  input: z.object({ id: z.string() }),
  output: downloadSchema,
  async run({ caller, records, trail }, { id }) {
    const held = await requireHeld(records, id);
    if (held.details.maker !== caller.grant?.id || !stillReaches(caller, held.details.reach)) {
      throw new PcpError('forbidden', 'this client can no longer read all that the export holds');
    }
    trail.object(id);
    return downloadOf(records, held);
  },
});
