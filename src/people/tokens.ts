import { z } from 'zod';
import { type Call, defineOperation, inPerson } from '../access/operation.ts';
import { PcpError } from '../pcp/errors.ts';
import { isHuman, labelSchema, objectIdSchema } from '../pcp/names.ts';
import { defaultScopes, scopeSchema } from '../pcp/scopes.ts';
import { DAY } from '../pcp/time.ts';
import { toolsetSchema } from '../pcp/toolsets.ts';
import type { ContextRecords } from '../store/context/context-records.ts';
import { grantedPartitionsSchema } from './grant-limits.ts';
import { issueAccessToken } from './grant-secrets.ts';
import { grantViewSchema, statusOf, viewGrant } from './grant-view.ts';
import { addGrant, isToken, managedGrant, mayManageGrant } from './grants.ts';
import { memberIdSchema } from './members/roll.ts';
import { checkSubject, mayActAs } from './token-subject.ts';

const LONGEST_LIFETIME = 100 * 365 * DAY;

/** A personal access token is a grant with one credential, which only this answer holds. */
export const createToken = defineOperation({
  action: 'grant.create',
  input: z.object({
    name: labelSchema,
    scopes: z.array(scopeSchema).min(1).optional(),
    /** Default: the caller. */
    principal: memberIdSchema.optional(),
    /** The person for whom that agent acts under this token. */
    on_behalf_of: memberIdSchema.optional(),
    toolset: toolsetSchema.optional(),
    partitions: grantedPartitionsSchema.optional(),
    needs_review: z.boolean().optional(),
    /** With or without it, the token also ends when it lies idle. */
    lifetime_ms: z.int().positive().max(LONGEST_LIFETIME).optional(),
  }),
  output: z.object({ token: z.string(), grant: grantViewSchema }),
  admit: inPerson,
  categories: ['grant'],
  run(call, { name, scopes, toolset, partitions, needs_review, lifetime_ms, ...actors }) {
    const { caller } = call;
    const subject = {
      principal: actors.principal ?? caller.principal,
      onBehalfOf: actors.on_behalf_of,
    };
    return call.commit(async (records) => {
      await checkSubject(call, records, subject);
      await checkNameIsFree(call, records, name);

      const grant = await addGrant(call, records, {
        kind: 'token',
        clientId: name,
        clientName: name,
        ...subject,
        scopes: [...new Set(scopes ?? defaultScopes(caller.context.kind, toolset))],
        toolset,
        partitions,
        needsReview: needs_review,
        expiresAt: lifetime_ms === undefined ? null : call.now + lifetime_ms,
      });
      const token = await issueAccessToken(call, records, grant, 'pat');
      return { token, grant: viewGrant(grant, call) };
    });
  },
});

/** A new secret for the same grant. The overlap gives time to put it in place of the old one. */
export const rotateToken = defineOperation({
  action: 'grant.rotate',
  endsKeyCopies: true,
  input: z.object({
    id: objectIdSchema,
    overlap_ms: z.int().min(0).max(LONGEST_LIFETIME).default(0),
  }),
  output: z.object({ token: z.string() }),
  admit: inPerson,
  categories: ['grant'],
  run(call, { id, overlap_ms }) {
    return call.commit(async (records) => {
      const grant = await managedGrant(call, records, id);
      if (grant.kind === 'management') {
        throw new PcpError('conflict', 'a management token is not rotated; make a new one');
      }
      // A controller may end another person's token, but a new one would act as that person.
      const isOwnToken =
        grant.kind === 'token' &&
        (grant.principal === call.caller.principal ||
          (!isHuman(grant.principal) && mayActAs(call.caller, grant)));
      if (!isOwnToken || statusOf(grant, call.now) !== 'active') {
        throw new PcpError('conflict', 'only a token of your own that is in force can be rotated');
      }
      await records.grants.endAccessTokens(grant, call.now + overlap_ms);
      const token = await issueAccessToken(call, records, grant, 'pat');
      // Or a token that had lain nearly idle would end before its successor is in place.
      await records.grants.markUsed(grant);
      return { token };
    });
  },
});

export async function checkNameIsFree(
  call: Call,
  records: ContextRecords,
  name: string,
): Promise<void> {
  const isTaken = (await records.grants.all()).some(
    (grant) =>
      isToken(grant) &&
      grant.clientName === name &&
      mayManageGrant(call.caller, grant) &&
      statusOf(grant, call.now) === 'active',
  );
  if (isTaken) {
    throw new PcpError('conflict', 'a token has that name; revoke it, or pick another name');
  }
}
