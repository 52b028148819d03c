import { z } from 'zod';
import { type Call, defineOperation } from '../../access/operation.ts';
import { PcpError } from '../../pcp/errors.ts';
import { IDLE_DAYS } from '../../pcp/limits.ts';
import { labelSchema } from '../../pcp/names.ts';
import { DAY, SECOND } from '../../pcp/time.ts';
import type { ContextRecords } from '../../store/context/context-records.ts';
import type { Grant } from '../../store/context/grants.ts';
import { withoutStrandedQualifiers } from '../consent.ts';
import { issueAccessToken } from '../grant-secrets.ts';
import { statusOf } from '../grant-view.ts';
import { addGrant, grantableScopes } from '../grants.ts';
import { ACCESS_TOKEN_LIFETIME, tokensSchema } from '../oauth-tokens.ts';
import { confirmIdentity, identitySchema, throughProvider } from './sign-in.ts';

const clientSchema = z.object({ id: z.string(), name: labelSchema });

/** No refresh token: the client goes back to the provider, which so keeps its say. */
const accessSchema = tokensSchema.omit({ refresh_token: true });

export type Access = z.infer<typeof accessSchema>;

/** The organization's policy stands in for the consent screen (PCP §3.7 item 2). */
export const redeemAssertion = defineOperation({
  action: 'grant.redeem_assertion',
  input: identitySchema.extend({
    client: clientSchema,
    /** What both the assertion and the request allow. Absent where neither names any. */
    scopes: z.array(z.string()).optional(),
  }),
  output: accessSchema,
  admit: throughProvider,
  categories: ['grant'],
  run: (call, { client, scopes: asked, ...identity }) =>
    call.commit(async (records): Promise<Access> => {
      const { policy } = await confirmIdentity(call, records, identity);
      if (!policy?.clients.includes(client.id)) {
        throw new PcpError('forbidden', "the organization's policy does not list this client");
      }
      const grantable = await grantableScopes(call, records);
      const allowed = policy.scopes.filter((scope) => grantable.includes(scope));
      const grant = await standingGrant(call, records, client, allowed);
      const scopes = withoutStrandedQualifiers(
        allowed.filter((scope) => grant.scopes.includes(scope) && (asked?.includes(scope) ?? true)),
      );
      if (scopes.length === 0) {
        throw new PcpError('invalid_input', 'none of the scopes that are asked for is allowed');
      }
      const token = await issueAccessToken(call, records, grant, 'at', {
        scopes,
        expiresAt: call.now + ACCESS_TOKEN_LIFETIME,
      });
      return {
        access_token: token,
        token_type: 'Bearer',
        expires_in: ACCESS_TOKEN_LIFETIME / SECOND,
        scope: scopes.join(' '),
      };
    }),
});

/** One grant for each member and client, for as long as it is used and not revoked. */
async function standingGrant(
  call: Call,
  records: ContextRecords,
  client: z.infer<typeof clientSchema>,
  scopes: string[],
): Promise<Grant> {
  const { managedGrants, oauth } = records;
  const expiresAt = call.now + IDLE_DAYS * DAY;
  const known = await managedGrants.of(call.caller.principal, client.id);
  if (known) {
    call.trail.object(known.id);
    const status = statusOf(known, call.now);
    if (status === 'revoked') {
      throw new PcpError('forbidden', 'its grant was revoked, and the controller must readmit it');
    }
    if (status === 'active') {
      await managedGrants.extend(known, expiresAt);
      return known;
    }
    await managedGrants.forget(known);
  }
  const grant = await addGrant(call, records, {
    kind: 'oauth',
    clientId: client.id,
    clientName: client.name,
    scopes,
    expiresAt,
  });
  await managedGrants.add(grant);
  await oauth.markClientApproved(grant);
  return grant;
}
