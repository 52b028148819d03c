import { z } from 'zod';
import { mayReachWholeContext } from '../../access/caller.ts';
import {
  type Admit,
  type Call,
  controllerInPerson,
  defineOperation,
  withScopes,
} from '../../access/operation.ts';
import {
  type ErasureReceipt,
  erasureReceiptSchema,
  storeCountsSchema,
} from '../../pcp/erasure-receipt.ts';
import { PcpError } from '../../pcp/errors.ts';
import { objectIdSchema } from '../../pcp/names.ts';
import { countTargets, digestOf, type ErasureServices, erase } from './erase.ts';
import { type ErasureRequest, managedRequestSchema, requestSchema } from './request.ts';

const outcomeSchema = z.object({
  dry_run: z.boolean(),
  would_erase: storeCountsSchema.optional(),
  receipt: erasureReceiptSchema.optional(),
  notes: z.array(z.string()),
});

export type ErasureOutcome = z.infer<typeof outcomeSchema>;

async function run(
  call: Call,
  request: ErasureRequest & { dry_run: boolean },
  services: ErasureServices,
): Promise<ErasureOutcome> {
  const notes = mayReachWholeContext(call.caller)
    ? []
    : ['This reaches only what this client can read.'];
  if (request.dry_run) {
    return { dry_run: true, would_erase: await countTargets(call, request), notes };
  }
  notes.push('Archives and backups that were taken away before now still hold what was erased.');
  return { dry_run: false, receipt: await erase(call, request, services), notes };
}

/** The scope is only the upper bound (PCP §8.9.4). A narrowed grant erases inside what it can read. */
const controllersClient: Admit = (caller) =>
  caller.isAdmin || caller.principal === caller.context.controller
    ? withScopes('erase:write')(caller)
    : new PcpError('forbidden', "only the context's controller can erase");

export const requestErasure = defineOperation({
  action: 'erase_request',
  input: requestSchema.extend({
    dry_run: z.boolean().default(true).describe('True, the default, counts and deletes nothing.'),
  }),
  output: outcomeSchema,
  admit: controllersClient,
  categories: ['erasure', 'memory'],
  reachesWholeContext: true,
  run: (call, request, services: ErasureServices) => run(call, request, services),
});

export const createErasure = defineOperation({
  action: 'erase.run',
  input: managedRequestSchema.extend({ dry_run: z.boolean().default(false) }),
  output: outcomeSchema,
  admit: controllerInPerson,
  categories: ['erasure', 'memory'],
  reachesWholeContext: true,
  async run(call, request, services: ErasureServices) {
    if (request.principal !== undefined) {
      await forgetFormerMember(call, request.principal, request.dry_run);
    }
    return run(call, request, services);
  },
});

/** Their id stays, since the access log names it (PCP §9.2.4 item 4). */
async function forgetFormerMember(call: Call, id: string, isDryRun: boolean): Promise<void> {
  call.trail.category('principal');
  const member = (await call.records.principals.all()).find((other) => other.id === id);
  if (member?.status !== 'removed') {
    throw new PcpError('conflict', 'that is no former member; remove the member first');
  }
  if (!isDryRun) {
    await call.announce('principal.forget');
    await call.step(({ principals }) => principals.save({ ...member, displayName: null }));
  }
}

async function receiptsOf({ records }: Call): Promise<ErasureReceipt[]> {
  return (await records.erasures.receipts()).map((line) => JSON.parse(line)).reverse();
}

export const listErasures = defineOperation({
  action: 'erase.list',
  input: z.object({}),
  output: z.object({ receipts: z.array(erasureReceiptSchema) }),
  admit: controllerInPerson,
  categories: ['erasure'],
  run: async (call) => ({ receipts: await receiptsOf(call) }),
});

/** A receipt from another host was made with another key, and matches nothing here. */
export const verifyErasure = defineOperation({
  action: 'erase.verify',
  input: z.object({ id: objectIdSchema, subject: z.string().max(500) }),
  output: z.object({ match: z.boolean() }),
  admit: controllerInPerson,
  categories: ['erasure'],
  async run(call, { id, subject }) {
    const receipt = (await receiptsOf(call)).find((other) => other.id === id);
    if (!receipt) {
      throw new PcpError('not_found', 'no receipt has that id; list the erasures');
    }
    call.trail.object(id);
    return { match: receipt.subject_digest?.value === digestOf(call, subject).value };
  },
});
