import { z } from 'zod';
import { type Caller, isController } from '../access/caller.ts';
import { defineOperation, inPerson } from '../access/operation.ts';
import { contextKindSchema } from '../pcp/names.ts';

/** A context, and what one person is in it. */
export const standingSchema = z.object({
  handle: z.string(),
  kind: contextKindSchema,
  controller: z.string(),
  features: z.array(z.string()),
  principal: z.string(),
  is_controller: z.boolean(),
  /** The caller must unlock before any content can be read. */
  needs_unlock: z.boolean(),
});

export function standingOf(caller: Caller): z.infer<typeof standingSchema> {
  const { handle, kind, controller, features } = caller.context;
  return {
    handle,
    kind,
    controller,
    features: [...features],
    principal: caller.principal,
    is_controller: isController(caller),
    needs_unlock: caller.keys.lockedBecause !== undefined,
  };
}

export const describeMe = defineOperation({
  action: 'principal.me',
  input: z.object({}),
  output: standingSchema.extend({ counts: z.object({ pages: z.int(), proposals: z.int() }) }),
  admit: inPerson,
  worksLocked: true,
  categories: ['principal'],
  async run({ caller, records }) {
    const pages = await records.pages.count();
    const proposals = await records.proposals.count({ state: 'proposed' });
    return { ...standingOf(caller), counts: { pages, proposals } };
  },
});
