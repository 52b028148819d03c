import { z } from 'zod';
import { defineOperation, inPerson } from '../access/operation.ts';
import { hashSecret, newSecret } from '../keys/random.ts';
import { labelSchema } from '../pcp/names.ts';
import { DEFAULT_SCOPES, missingBase, scopeSchema } from '../pcp/scopes.ts';
import { MINUTE } from '../pcp/time.ts';
import { addGrant, grantableScopes } from './grants.ts';

const CODE_LIFETIME = 5 * MINUTE;

/** Valid in every context, but no tool needs them. They are shown only to a client that asks. */
const IDLE_SCOPES = ['memory:propose', 'memory:review', 'export:read', 'erase:write'];

const offerSchema = z.object({ requested: z.array(z.string()), others: z.array(z.string()) });

/** The scopes that a consent screen lists. */
export type Offer = z.infer<typeof offerSchema>;

/**
 * Unknown scopes are dropped, since clients ask for `openid` and the like out of habit. The other
 * scopes are offered too, since many clients never manage to ask for more later.
 */
export const offerScopes = defineOperation({
  action: 'grant.offer',
  input: z.object({ asked: z.array(z.string()) }),
  output: offerSchema,
  admit: inPerson,
  categories: ['grant'],
  async run(call, { asked }) {
    const grantable = await grantableScopes(call.records);
    const known = grantable.filter((scope) => asked.includes(scope));
    const requested = known.length > 0 ? known : [...DEFAULT_SCOPES];
    const others = grantable.filter(
      (scope) => !requested.includes(scope) && !IDLE_SCOPES.includes(scope),
    );
    return { requested, others };
  },
});

/** Drops each qualifier whose base scope is not among `scopes` (PCP §7.1). */
export function withoutStrandedQualifiers(scopes: readonly string[]): string[] {
  return scopes.filter((scope) => !missingBase(scope, scopes));
}

/** A person's approval: a grant, which lapses with its code unless the client redeems that. */
export const approveClient = defineOperation({
  action: 'grant.create',
  input: z.object({
    client: z.object({ id: z.string(), name: labelSchema }),
    scopes: z.array(scopeSchema).min(1),
    redirect_uri: z.string(),
    code_challenge: z.string(),
  }),
  output: z.object({ code: z.string() }),
  admit: inPerson,
  categories: ['grant'],
  run(call, { client, scopes, redirect_uri, code_challenge }) {
    return call.commit(async (records) => {
      const expiresAt = call.now + CODE_LIFETIME;
      const grant = await addGrant(call, records, {
        kind: 'oauth',
        clientId: client.id,
        clientName: client.name,
        scopes,
        expiresAt,
      });
      const code = newSecret('code');
      await records.oauth.addCredential(grant, {
        hash: hashSecret(code),
        kind: 'code',
        redirectUri: redirect_uri,
        codeChallenge: code_challenge,
        expiresAt,
      });
      await records.oauth.markClientApproved(grant);
      return { code };
    });
  },
});
