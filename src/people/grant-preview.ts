import type { z } from 'zod';
import type { Gate } from '../access/gate.ts';
import { defineOperation, inPerson, type Operation } from '../access/operation.ts';
import { PcpError } from '../pcp/errors.ts';
import { objectIdSchema } from '../pcp/names.ts';
import { managedGrant } from './grants.ts';

export interface PreviewServices {
  gate: Gate;
}

/**
 * A read as a grant would get it. It runs as the person who looks and is logged as theirs, and it
 * shows nothing that they could not read themselves.
 */
export function previewOf<Input, Output, Services, Sent>(
  read: Operation<Input, Output, Services, Sent>,
): Operation<
  Input & { grant: string },
  Output,
  Services & PreviewServices,
  Sent & { grant: string }
> {
  const input: z.ZodType = (read.input as z.ZodType as z.ZodObject).extend({
    grant: objectIdSchema,
  });
  return defineOperation({
    action: `preview.${read.action}`,
    input: input as z.ZodType<Input & { grant: string }, Sent & { grant: string }>,
    output: read.output,
    admit: inPerson,
    categories: [...read.categories, 'grant'],
    async run(call, request, services) {
      const grant = await managedGrant(call, call.records, request.grant);
      const assistant = await services.gate.byGrant(grant.id, 'management');
      if (!assistant) {
        throw new PcpError('conflict', 'that grant admits no assistant now, so it sees nothing');
      }
      if (call.caller.context.isLocked) {
        throw new PcpError('conflict', 'assistants are locked out, so this one sees nothing');
      }
      const narrowed = call.within(assistant);
      const refusal = read.admit(narrowed.caller, request);
      if (refusal) {
        throw new PcpError('forbidden', 'that assistant may not read this at all');
      }
      return read.run(narrowed, request, services);
    },
  });
}
