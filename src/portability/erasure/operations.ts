import { z } from 'zod';
import { mayReachWholeContext } from '../../access/caller.ts';
import { hasUserKeys } from '../../access/custody.ts';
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
import { invalidInput } from '../../pcp/validation.ts';
import { digestOf, type ErasureServices, erase, findTargets } from './erase.ts';
import { namedPageSchema, namePages } from './preview.ts';
import { type ErasureRequest, managedRequestSchema, requestSchema, targetOf } from './request.ts';
import { type ContextErasureServices, eraseContext } from './whole-context.ts';

const OUT_OF_REACH =
  'Archives and backups that were taken away before now still hold what was erased.';

const FILES_UNSEARCHED =
  'Files that an import or a restore kept are searched only when the owner erases in person.';

const HOST_AGAIN =
  "An empty context takes the first one's place, and the host holds its keys. Before you save " +
  'anything there, run: holdall keys convert';

const outcomeSchema = z.object({
  dry_run: z.boolean(),
  would_erase: storeCountsSchema.optional(),
  receipt: erasureReceiptSchema.optional(),
  notes: z.array(z.string()),
});

const managedOutcomeSchema = outcomeSchema.extend({ pages: z.array(namedPageSchema).optional() });

export type ErasureOutcome = z.infer<typeof managedOutcomeSchema>;

async function run(
  call: Call,
  request: ErasureRequest & { dry_run: boolean },
  services: ErasureServices,
): Promise<ErasureOutcome> {
  const notes = mayReachWholeContext(call.caller)
    ? []
    : ['This reaches only what this client can read.'];
  if (call.caller.grant && request.subject !== undefined) {
    notes.push(FILES_UNSEARCHED);
  }
  if (request.dry_run) {
    const { counts, pages } = await findTargets(call, request);
    const named = call.caller.grant ? {} : { pages: await namePages(call, pages) };
    return { dry_run: true, would_erase: counts, ...named, notes };
  }
  notes.push(OUT_OF_REACH);
  return { dry_run: false, receipt: await erase(call, request, services), notes };
}

/** The scope is only the upper bound (PCP §8.9.4). A narrowed grant erases inside what it can read. */
const controllersClient: Admit = (caller) => {
  const refusal = withScopes('erase:write')(caller);
  if (refusal || caller.isAdmin || caller.principal === caller.context.controller) {
    return refusal;
  }
  return new PcpError('forbidden', "only the context's controller can erase");
};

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
  input: managedRequestSchema.extend({
    kind: z.enum(['subject', 'pages', 'principal']).optional(),
    dry_run: z.boolean().default(false),
  }),
  output: managedOutcomeSchema,
  admit: controllerInPerson,
  categories: ['erasure', 'memory'],
  reachesWholeContext: true,
  async run(call, request, services: ErasureServices) {
    const { kind } = targetOf(request);
    if (kind !== (request.kind ?? kind)) {
      throw invalidInput([`kind: the other arguments are those of the kind ${kind}`]);
    }
    if (request.principal !== undefined) {
      await forgetFormerMember(call, request.principal, request.dry_run);
    }
    return run(call, request, services);
  },
});

export const createContextErasure = defineOperation({
  action: 'erase.request',
  input: z.object({
    handle: z.string().describe("The context's handle again, against a slip."),
    dry_run: z.boolean().default(false),
  }),
  output: outcomeSchema,
  admit: controllerInPerson,
  worksLocked: true,
  categories: ['erasure', 'memory', 'grant', 'key'],
  async run(call, { handle, dry_run }, services: ContextErasureServices) {
    const { context } = call.caller;
    if (handle !== context.handle) {
      throw invalidInput(["handle: is not this context's"]);
    }
    const notes =
      hasUserKeys(context) && context.id === services.firstContextId ? [HOST_AGAIN] : [];
    return dry_run
      ? { dry_run, would_erase: await services.countRows(context), notes }
      : { dry_run, receipt: await eraseContext(call, services), notes: [OUT_OF_REACH, ...notes] };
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
  worksLocked: true,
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
