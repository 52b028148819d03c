import { z } from 'zod';
import { defineOperation, inPerson } from '../../access/operation.ts';
import { defaultScopes, missingBase } from '../../pcp/scopes.ts';
import { grantableScopes } from '../../people/grants.ts';
import { inReadingOrder, wordingOf } from './scope-wording.ts';

const describedScopeSchema = z.object({
  scope: z.string(),
  title: z.string(),
  detail: z.string(),
  sensitive: z.boolean(),
  /** Whether a grant has it when nobody chooses. */
  usual: z.boolean(),
  /** It gives nothing without one of these. */
  needs: z.array(z.string()),
});

/** What can be granted in this context, in the consent screen's words. */
export const listScopes = defineOperation({
  action: 'grant.list_scopes',
  input: z.object({}),
  output: z.object({ scopes: z.array(describedScopeSchema) }),
  admit: inPerson,
  categories: ['grant'],
  async run(call) {
    const all = inReadingOrder(await grantableScopes(call, call.records));
    const usual = defaultScopes(call.caller.context.kind);
    const scopes = all.map((scope) => {
      const { title, detail, isSensitive = false } = wordingOf(scope);
      const needs = missingBase(scope, []) ? all.filter((base) => !missingBase(scope, [base])) : [];
      return { scope, title, detail, sensitive: isSensitive, usual: usual.includes(scope), needs };
    });
    return { scopes };
  },
});
