import { z } from 'zod';
import { type Caller, hasRight, isController } from '../access/caller.ts';
import { type Call, defineOperation, inPerson } from '../access/operation.ts';
import { usesReview } from '../memory/permissions.ts';
import { PcpError } from '../pcp/errors.ts';
import { isOrganization, labelSchema } from '../pcp/names.ts';
import { levelSchema } from '../pcp/rights.ts';
import { defaultScopes, missingBase, scopeSchema } from '../pcp/scopes.ts';
import { MINUTE } from '../pcp/time.ts';
import { toolsetSchema } from '../pcp/toolsets.ts';
import type { ContextRecords } from '../store/context/context-records.ts';
import type { Grant } from '../store/context/grants.ts';
import { partitionsOf } from './buckets/views.ts';
import { changeGrant } from './grant-changes.ts';
import { grantedPartitionsSchema } from './grant-limits.ts';
import { issueCredential } from './grant-secrets.ts';
import { grantViewSchema, statusOf, viewGrant } from './grant-view.ts';
import { addGrant, grantableScopes } from './grants.ts';

const CODE_LIFETIME = 5 * MINUTE;

/** Whether a scope would do anything for this person. One that would not is shown only if asked for. */
function isOfUse(caller: Caller, scope: string): boolean {
  switch (scope) {
    case 'memory:propose':
      return usesReview(caller);
    case 'memory:review':
      return [...caller.rights.values()].some((rights) => rights.has('review'));
    case 'erase:write':
      return isController(caller);
    default:
      return true;
  }
}

const offeredBucketSchema = z.object({
  name: z.string(),
  label: z.string().optional(),
  /** As far as the person's own rights go, least first. */
  levels: z.array(levelSchema),
});

export type OfferedBucket = z.infer<typeof offeredBucketSchema>;

const offerSchema = z.object({
  requested: z.array(z.string()),
  /** False where the client named no scope that we know, and `requested` is the default grant. */
  isExplicit: z.boolean(),
  others: z.array(z.string()),
  /** The person's grants in force for this client, oldest first. */
  existing: z.array(grantViewSchema),
  /** Absent where the context does not use buckets. */
  buckets: z.array(offeredBucketSchema).optional(),
  controller: z.object({ name: z.string(), is: z.enum(['you', 'person', 'organization']) }),
});

/** What a consent screen can list. */
export type Offer = z.infer<typeof offerSchema>;

/**
 * Unknown scopes are dropped, since clients ask for `openid` and the like out of habit. The other
 * scopes are offered too, since many clients never manage to ask for more later.
 */
export const offerScopes = defineOperation({
  action: 'grant.offer',
  input: z.object({ client_id: z.string(), asked: z.array(z.string()) }),
  output: offerSchema,
  admit: inPerson,
  categories: ['grant'],
  async run(call, { client_id, asked }) {
    const grantable = await grantableScopes(call, call.records);
    const known = grantable.filter((scope) => asked.includes(scope));
    const requested = known.length > 0 ? known : defaultScopes(call.caller.context.kind);
    const others = grantable.filter(
      (scope) => !requested.includes(scope) && isOfUse(call.caller, scope),
    );
    const grants = await grantsTakenUp(call, call.records, client_id);
    const existing = grants.map((grant) => viewGrant(grant, call));
    return {
      requested,
      isExplicit: known.length > 0,
      others,
      existing,
      buckets: await bucketsOf(call),
      controller: await controllerOf(call),
    };
  },
});

async function bucketsOf(call: Call): Promise<OfferedBucket[] | undefined> {
  if (!call.caller.context.features.includes('partitions')) {
    return undefined;
  }
  return (await partitionsOf(call)).map(({ name, label }) => ({
    name,
    label,
    levels: levelSchema.options.filter((level) => hasRight(call.caller, name, level)),
  }));
}

async function controllerOf({ caller, records }: Call): Promise<Offer['controller']> {
  const { controller } = caller.context;
  const principal = (await records.principals.all()).find(({ id }) => id === controller);
  const name = principal?.displayName ?? controller.replace(/^\w+:/, '');
  if (controller === caller.principal) {
    return { name, is: 'you' };
  }
  return { name, is: isOrganization(controller) ? 'organization' : 'person' };
}

/** Drops each qualifier whose base scope is not among `scopes` (PCP §7.1). */
export function withoutStrandedQualifiers(scopes: readonly string[]): string[] {
  return scopes.filter((scope) => !missingBase(scope, scopes));
}

const approvalSchema = z.object({
  client: z.object({ id: z.string(), name: labelSchema }),
  terms: z.object({
    scopes: z.array(scopeSchema).min(1),
    toolset: toolsetSchema,
    refreshGrace: z.boolean(),
    partitions: grantedPartitionsSchema,
    needsReview: z.boolean(),
  }),
  requested: z.array(z.string()),
  redirect_uri: z.string(),
  code_challenge: z.string(),
});

const codeSchema = z.object({ code: z.string() });

/** A person's approval: a grant, which lapses with its code unless the client redeems that. */
export const approveClient = defineOperation({
  action: 'grant.create',
  input: approvalSchema,
  output: codeSchema,
  admit: inPerson,
  categories: ['grant'],
  run(call, approval) {
    return call.commit(async (records) => {
      const grant = await addGrant(call, records, {
        kind: 'oauth',
        clientId: approval.client.id,
        clientName: approval.client.name,
        ...approval.terms,
        expiresAt: call.now + CODE_LIFETIME,
      });
      await records.oauth.markClientApproved(grant);
      return issueCode(call, records, grant, approval);
    });
  },
});

/** Step-up under the same grant id (PCP §3.5). Tokens that are out there keep working. */
export const approveUpdate = defineOperation({
  action: 'grant.update',
  input: approvalSchema.extend({ grant_id: z.string() }),
  output: codeSchema,
  admit: inPerson,
  endsKeyCopies: true,
  categories: ['grant'],
  run(call, approval) {
    return call.commit(async (records) => {
      const grants = await grantsTakenUp(call, records, approval.client.id);
      const grant = grants.find(({ id }) => id === approval.grant_id);
      if (!grant) {
        throw new PcpError('not_found', 'this client has no grant in force with that id');
      }
      const changed = await changeGrant(call, records, grant, approval.terms);
      return issueCode(call, records, changed, approval);
    });
  },
});

/** A grant that outlives its first code is one that the client has taken up. */
async function grantsTakenUp(call: Call, records: ContextRecords, clientId: string) {
  return (await records.grants.all()).filter(
    (grant) =>
      grant.kind === 'oauth' &&
      grant.clientId === clientId &&
      grant.principal === call.caller.principal &&
      statusOf(grant, call.now) === 'active' &&
      grant.expiresAt !== grant.createdAt + CODE_LIFETIME,
  );
}

async function issueCode(
  call: Call,
  records: ContextRecords,
  grant: Grant,
  approval: z.infer<typeof approvalSchema>,
): Promise<{ code: string }> {
  const code = await issueCredential(call, records, grant, {
    kind: 'code',
    askedScopes: approval.requested,
    redirectUri: approval.redirect_uri,
    codeChallenge: approval.code_challenge,
    expiresAt: call.now + CODE_LIFETIME,
  });
  return { code };
}
