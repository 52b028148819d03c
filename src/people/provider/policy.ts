import { z } from 'zod';
import { defineOperation, withoutToken } from '../../access/operation.ts';
import { PcpError } from '../../pcp/errors.ts';
import { objectIdSchema } from '../../pcp/names.ts';
import { withoutStrandedQualifiers } from '../consent.ts';
import { statusOf } from '../grant-view.ts';
import { checkScopes, grantableScopes } from '../grants.ts';
import {
  endManagedTokens,
  organizationInPerson,
  policySchema,
  providerViewSchema,
  requireProvider,
  viewProvider,
} from './settings.ts';

/** Null turns managed authorization off. */
export const setPolicy = defineOperation({
  action: 'provider.set_policy',
  input: z.object({ policy: policySchema.nullable() }),
  output: providerViewSchema,
  admit: withoutToken(organizationInPerson),
  categories: ['grant'],
  run: (call, { policy }) =>
    call.commit(async (records) => {
      const before = (await requireProvider(records)).policy?.scopes;
      if (policy) {
        checkScopes(policy.scopes, await grantableScopes(call, records));
        for (const grant of await records.managedGrants.all()) {
          // What somebody has taken from one grant stays taken.
          const kept = policy.scopes.filter(
            (scope) => grant.scopes.includes(scope) || (before && !before.includes(scope)),
          );
          const scopes = withoutStrandedQualifiers(kept);
          if (statusOf(grant, call.now) === 'active') {
            call.trail.object(grant.id);
            await records.grants.setTerms(grant, { ...grant, scopes });
          }
        }
      }
      await records.provider.setPolicy(policy);
      await endManagedTokens(call, records);
      return viewProvider(call, records);
    }),
});

/** Lets the next assertion make a new grant in place of one that was revoked. */
export const readmitGrant = defineOperation({
  action: 'grant.readmit',
  input: z.object({ id: objectIdSchema }),
  output: z.object({}),
  admit: organizationInPerson,
  categories: ['grant'],
  run: (call, { id }) =>
    call.commit(async ({ managedGrants }) => {
      const grant = (await managedGrants.all()).find((candidate) => candidate.id === id);
      if (!grant || grant.revokedAt === null) {
        throw new PcpError('not_found', 'no revoked grant that the policy made has that id');
      }
      call.trail.object(grant.id);
      await managedGrants.forget(grant);
      return {};
    }),
});
