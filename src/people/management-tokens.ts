import { z } from 'zod';
import { defineOperation, inPerson, withoutToken } from '../access/operation.ts';
import { isHuman, labelSchema } from '../pcp/names.ts';
import { DAY } from '../pcp/time.ts';
import { invalidInput } from '../pcp/validation.ts';
import { issueAccessToken } from './grant-secrets.ts';
import { grantViewSchema, viewGrant } from './grant-view.ts';
import { addGrant } from './grants.ts';
import { memberIdSchema } from './members/roll.ts';
import { checkSubject } from './token-subject.ts';
import { checkNameIsFree } from './tokens.ts';

const DEFAULT_LIFETIME = 30 * DAY;
export const LONGEST_LIFETIME = 365 * DAY;

export const lifetimeSchema = z.int().positive().max(LONGEST_LIFETIME, 'must be at most 365 days');

/**
 * Lets a script act as a person does at the management API. It is recorded as a grant with no
 * scope, so that it is listed, revoked and offboarded with the others.
 */
export const createManagementToken = defineOperation({
  action: 'grant.create_management',
  input: z.object({
    name: labelSchema,
    /** Default: the caller. */
    principal: memberIdSchema.optional(),
    lifetime_ms: lifetimeSchema.default(DEFAULT_LIFETIME),
  }),
  output: z.object({ token: z.string(), grant: grantViewSchema }),
  admit: withoutToken(inPerson),
  categories: ['grant'],
  run(call, { name, principal = call.caller.principal, lifetime_ms }) {
    if (!isHuman(principal)) {
      throw invalidInput(['principal: must be a person; give an agent an ordinary token']);
    }
    return call.commit(async (records) => {
      await checkSubject(call, records, { principal });
      await checkNameIsFree(call, records, name);
      const grant = await addGrant(call, records, {
        kind: 'management',
        clientId: name,
        clientName: name,
        principal,
        scopes: [],
        expiresAt: call.now + lifetime_ms,
      });
      const token = await issueAccessToken(call, records, grant, 'mgt');
      return { token, grant: viewGrant(grant, call) };
    });
  },
});
