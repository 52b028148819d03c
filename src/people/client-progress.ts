import { z } from 'zod';
import { isController } from '../access/caller.ts';
import { type Call, defineOperation, inPerson } from '../access/operation.ts';
import { withoutAbsent } from '../pcp/json.ts';
import { DAY, toUtc } from '../pcp/time.ts';
import type { Registration } from '../store/context/client-progress.ts';
import type { Grant } from '../store/context/grants.ts';
import { grantViewSchema, statusOf, viewGrant } from './grant-view.ts';
import { mayManageGrant } from './grants.ts';

/** Anyone can register, so the list of those who only did that must not grow without end. */
const MAX_REGISTRATIONS = 20;
const FAILED_ATTEMPT_SHOWN_FOR = 7 * DAY;

const progressSchema = grantViewSchema
  .pick({ kind: true, client: true, created: true, last_used: true })
  .extend({
    grant: z.string().optional(),
    step: z.enum(['registered', 'approved', 'token_issued', 'first_call']),
  });

export type ClientProgress = z.infer<typeof progressSchema>;

/** The furthest step that each client reached on its way to calling a tool. */
export const listClientProgress = defineOperation({
  action: 'grant.progress',
  input: z.object({}),
  output: z.object({ clients: z.array(progressSchema) }),
  admit: inPerson,
  worksLocked: true,
  categories: ['grant'],
  async run(call) {
    const { caller, records, now, trail } = call;
    const grants = (await records.grants.all()).filter(
      (grant) => grant.kind !== 'management' && mayManageGrant(caller, grant),
    );
    const withTokens = await records.clientProgress.grantIdsWithTokens();
    const registrations = isController(caller)
      ? await records.clientProgress.unapproved(MAX_REGISTRATIONS)
      : [];

    const clients = [
      ...grants
        .filter((grant) => statusOf(grant, now) === 'active' || isFailedAttempt(grant, grants, now))
        .map((grant) => progressOf(grant, withTokens.has(grant.id), call)),
      ...registrations.map(onlyRegistered),
    ];
    trail.count({ returned: clients.length });
    return { clients };
  },
});

/** A grant whose code is never redeemed expires in minutes, often before anyone looks. */
function isFailedAttempt(grant: Grant, oldestFirst: readonly Grant[], now: number): boolean {
  return (
    grant.kind === 'oauth' &&
    grant.revokedAt === null &&
    grant.lastUsedAt === null &&
    now - grant.createdAt < FAILED_ATTEMPT_SHOWN_FOR &&
    grant === oldestFirst.findLast((other) => other.clientId === grant.clientId)
  );
}

function progressOf(grant: Grant, hasTokens: boolean, call: Call): ClientProgress {
  const { id, kind, client, created, last_used } = viewGrant(grant, call);
  const beforeUse = hasTokens || kind === 'token' ? 'token_issued' : 'approved';
  const step: ClientProgress['step'] = last_used ? 'first_call' : beforeUse;
  return withoutAbsent({ grant: id, kind, client, step, created, last_used });
}

function onlyRegistered({ id, name, createdAt }: Registration): ClientProgress {
  return { kind: 'oauth', client: { id, name }, step: 'registered', created: toUtc(createdAt) };
}
