import { z } from 'zod';
import { hasUserKeys } from '../access/custody.ts';
import { type Call, defineOperation, inPerson } from '../access/operation.ts';
import { PcpError } from '../pcp/errors.ts';
import { labelSchema } from '../pcp/names.ts';
import { defaultScopes, scopeSchema } from '../pcp/scopes.ts';
import { toolsetSchema } from '../pcp/toolsets.ts';
import type { ContextRecords } from '../store/context/context-records.ts';
import type { Grant, GrantTerms } from '../store/context/grants.ts';
import { changeGrant } from './grant-changes.ts';
import { grantedPartitionsSchema } from './grant-limits.ts';
import { grantViewSchema, statusOf, viewGrant } from './grant-view.ts';
import { addGrant } from './grants.ts';

const clientSchema = z.object({ name: labelSchema });

/** The grant in force for a stdio client, or else its latest. A change of case is no new client. */
async function grantOf(call: Call, records: ContextRecords, name: string) {
  const grants = (await records.grants.all()).filter(
    (grant) =>
      grant.kind === 'stdio' &&
      grant.principal === call.caller.principal &&
      grant.clientName.toLowerCase() === name.toLowerCase(),
  );
  return grants.find((grant) => statusOf(grant, call.now) === 'active') ?? grants.at(-1);
}

function addStdioGrant(
  call: Call,
  records: ContextRecords,
  name: string,
  scopes: readonly string[],
  terms: Partial<GrantTerms> = {},
): Promise<Grant> {
  return addGrant(call, records, {
    kind: 'stdio',
    clientId: name,
    clientName: name,
    ...terms,
    scopes: [...new Set(scopes)],
    expiresAt: null,
  });
}

export const findStdioGrant = defineOperation({
  action: 'grant.find',
  input: clientSchema,
  output: z.object({ grant: grantViewSchema.optional() }),
  admit: inPerson,
  categories: ['grant'],
  async run(call, { name }) {
    const grant = await grantOf(call, call.records, name);
    return { grant: grant && viewGrant(grant, call) };
  },
});

/** Records the default grant for a new name (PCP §3.1). It never replaces a revoked one. */
export const recordStdioClient = defineOperation({
  action: 'grant.create',
  input: clientSchema,
  output: grantViewSchema,
  admit: inPerson,
  categories: ['grant'],
  run(call, { name }) {
    return call.commit(async (records) => {
      // Another process may have recorded it since this one looked.
      const known = await grantOf(call, records, name);
      const grant =
        known ??
        (await addStdioGrant(call, records, name, defaultScopes(call.caller.context.kind)));
      return viewGrant(grant, call);
    });
  },
});

/** Makes a stdio client's grant, or changes it in place. What is not given stays as it last was. */
export const allowStdioClient = defineOperation({
  action: 'grant.allow',
  input: clientSchema.extend({
    scopes: z.array(scopeSchema).min(1).optional(),
    toolset: toolsetSchema.optional(),
    partitions: grantedPartitionsSchema.optional(),
    needs_review: z.boolean().optional(),
  }),
  output: grantViewSchema,
  admit: inPerson,
  categories: ['grant'],
  run(call, { name, scopes, toolset, partitions, needs_review: needsReview }) {
    if (hasUserKeys(call.caller.context)) {
      throw new PcpError(
        'unsupported',
        'only a token opens this context; run: holdall token create NAME',
      );
    }
    return call.commit(async (records) => {
      const known = await grantOf(call, records, name);
      if (known && statusOf(known, call.now) === 'active') {
        const change = { scopes, toolset, partitions, needsReview };
        return viewGrant(await changeGrant(call, records, known, change), call);
      }
      const granted = scopes ?? known?.scopes ?? defaultScopes(call.caller.context.kind, toolset);
      const grant = await addStdioGrant(call, records, name, granted, {
        toolset: toolset ?? known?.toolset,
        partitions: partitions === undefined ? known?.partitions : partitions,
        needsReview: needsReview ?? known?.needsReview,
      });
      return viewGrant(grant, call);
    });
  },
});
