import { z } from 'zod';
import { defineOperation, withoutToken } from '../../access/operation.ts';
import { hashSecret, newSecret } from '../../keys/random.ts';
import { labelSchema } from '../../pcp/names.ts';
import { DEFAULT_TOOLSET } from '../../pcp/toolsets.ts';
import { SCIM_SCOPE } from '../../store/context/grants.ts';
import { grantViewSchema, viewGrant } from '../grant-view.ts';
import { LONGEST_LIFETIME, lifetimeSchema } from '../management-tokens.ts';
import { organizationInPerson } from '../provider/settings.ts';
import { checkNameIsFree } from '../tokens.ts';

export function scimPath(handle: string): string {
  return `/c/${handle}/scim/v2`;
}

/** A management token that works only at the SCIM endpoint. It is entrusted with no keys. */
export const createScimToken = defineOperation({
  action: 'grant.create_scim',
  input: z.object({ name: labelSchema, lifetime_ms: lifetimeSchema.default(LONGEST_LIFETIME) }),
  output: z.object({
    token: z.string(),
    grant: grantViewSchema,
    /** After the server's origin, the base URL to give to the provider. */
    path: z.string(),
  }),
  admit: withoutToken(organizationInPerson),
  categories: ['grant'],
  run: (call, { name, lifetime_ms }) =>
    call.commit(async (records) => {
      await checkNameIsFree(call, records, name);
      const grant = await records.grants.create({
        kind: 'management',
        clientId: name,
        clientName: name,
        principal: call.caller.principal,
        scopes: [SCIM_SCOPE],
        partitions: null,
        needsReview: false,
        toolset: DEFAULT_TOOLSET,
        refreshGrace: false,
        expiresAt: call.now + lifetime_ms,
      });
      call.trail.object(grant.id);
      const token = newSecret('mgt');
      await records.grants.addAccessToken(grant, { hash: hashSecret(token) });
      return { token, grant: viewGrant(grant, call), path: scimPath(call.caller.context.handle) };
    }),
});
