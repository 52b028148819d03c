import { z } from 'zod';
import { controllerInPerson, defineOperation } from '../access/operation.ts';
import { limitSchema } from '../pcp/names.ts';
import { profileCategory } from '../pcp/scopes.ts';

const changeSchema = z.object({
  at: z.string(),
  document: z.string(),
  principal: z.string().optional(),
  client: z.string().optional(),
  changed: z.array(z.string()),
});

/** The change log of PCP §4.3, newest first. It names members, and holds no values. */
export const listProfileChanges = defineOperation({
  action: 'profile.changes',
  input: z.object({ limit: limitSchema.default(50) }),
  output: z.object({ changes: z.array(changeSchema) }),
  admit: controllerInPerson,
  categories: [],
  async run(call, { limit }) {
    const changes = await call.records.profiles.changes(limit);
    for (const change of changes) {
      call.trail.category(profileCategory(change.document));
    }
    call.trail.count({ returned: changes.length });
    return { changes };
  },
});
