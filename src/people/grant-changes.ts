import { z } from 'zod';
import { followScopes } from '../access/entrust.ts';
import { type Call, defineOperation, inPerson } from '../access/operation.ts';
import { PcpError } from '../pcp/errors.ts';
import { objectIdSchema } from '../pcp/names.ts';
import { scopeSchema } from '../pcp/scopes.ts';
import { toolsetSchema } from '../pcp/toolsets.ts';
import { invalidInput } from '../pcp/validation.ts';
import type { ContextRecords } from '../store/context/context-records.ts';
import type { Grant, GrantTerms } from '../store/context/grants.ts';
import { grantedPartitionsSchema, settleLimits } from './grant-limits.ts';
import { grantViewSchema, statusOf, viewGrant } from './grant-view.ts';
import { checkScopes, grantableScopes, managedGrant } from './grants.ts';

/** Changes a grant in place, inside an operation's commit. Its tokens follow at their next use. */
export async function changeGrant(
  call: Call,
  records: ContextRecords,
  grant: Grant,
  change: Partial<GrantTerms>,
): Promise<Grant> {
  call.trail.object(grant.id);
  if (statusOf(grant, call.now) !== 'active') {
    throw new PcpError('conflict', 'that grant has ended; connect the client again');
  }
  if (grant.kind === 'management') {
    throw new PcpError('conflict', 'a management token has no terms to change; revoke it instead');
  }
  const terms: GrantTerms = {
    scopes: [...new Set(change.scopes ?? grant.scopes)],
    toolset: change.toolset ?? grant.toolset,
    refreshGrace: change.refreshGrace ?? grant.refreshGrace,
    partitions: change.partitions === undefined ? grant.partitions : change.partitions,
    needsReview: change.needsReview ?? grant.needsReview,
  };
  if (terms.refreshGrace && grant.kind !== 'oauth') {
    throw invalidInput(['only an OAuth grant has refresh tokens, and so a refresh grace']);
  }
  // A scope of a profile section that is switched off may stay, though it could not be added.
  checkScopes(terms.scopes, [
    ...new Set([...(await grantableScopes(call, records)), ...grant.scopes]),
  ]);
  // Only what is new is checked: a bucket that was taken from the person may stay, to no effect.
  await settleLimits(call, records, { ...terms, partitions: change.partitions ?? null });
  await records.grants.setTerms(grant, terms);
  const changed = { ...grant, ...terms };
  await followScopes(call, records, changed);
  return changed;
}

/** Widens or narrows a grant without the client's help, since many never manage to ask for more. */
export const editGrant = defineOperation({
  action: 'grant.update',
  endsKeyCopies: true,
  input: z.object({
    id: objectIdSchema,
    /** Replaces the scopes, before `add` and `remove` apply. */
    scopes: z.array(scopeSchema).optional(),
    add: z.array(scopeSchema).default([]),
    remove: z.array(scopeSchema).default([]),
    toolset: toolsetSchema.optional(),
    refresh_grace: z.boolean().optional(),
    partitions: grantedPartitionsSchema.optional(),
    needs_review: z.boolean().optional(),
  }),
  output: grantViewSchema,
  admit: inPerson,
  categories: ['grant'],
  run(call, { id, add, remove, toolset, refresh_grace: refreshGrace, ...input }) {
    return call.commit(async (records) => {
      const grant = await managedGrant(call, records, id);
      const scopes = [...(input.scopes ?? grant.scopes), ...add].filter((s) => !remove.includes(s));
      if (scopes.length === 0) {
        throw invalidInput(['that would leave the grant no scope; revoke it instead']);
      }
      const changed = await changeGrant(call, records, grant, {
        scopes,
        toolset,
        refreshGrace,
        partitions: input.partitions,
        needsReview: input.needs_review,
      });
      return viewGrant(changed, call);
    });
  },
});
