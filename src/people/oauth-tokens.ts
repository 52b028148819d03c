import { z } from 'zod';
import { type Admit, type Call, defineOperation, type Operation } from '../access/operation.ts';
import { hashSecret, newSecret } from '../keys/random.ts';
import { PcpError } from '../pcp/errors.ts';
import { DAY, HOUR, SECOND } from '../pcp/time.ts';
import type { ContextRecords } from '../store/context/context-records.ts';
import type { Grant } from '../store/context/grants.ts';
import { statusOf } from './grants.ts';

const ACCESS_TOKEN_LIFETIME = HOUR;
/** Starts again at each refresh, so it is also how long a grant may lie idle (PCP §3.4 item 7). */
const REFRESH_TOKEN_LIFETIME = 90 * DAY;

const exchangeSchema = z.object({
  credential_hash: z.string(),
  /** Narrows the access token. It can never add to the grant. */
  scopes: z.array(z.string()).optional(),
});

const tokensSchema = z.object({
  access_token: z.string(),
  token_type: z.literal('Bearer'),
  expires_in: z.int(),
  refresh_token: z.string(),
  scope: z.string(),
});

export type Tokens = z.infer<typeof tokensSchema>;
export type Exchange = Operation<z.infer<typeof exchangeSchema>, Tokens>;

const underOAuthGrant: Admit = ({ grant }) =>
  grant?.kind === 'oauth' ? undefined : new PcpError('forbidden', 'this needs an OAuth grant');

/** Read again under the lock, as it may have been revoked since the caller was admitted. */
async function ownGrant(call: Call, records: ContextRecords): Promise<Grant> {
  const grant = call.caller.grant && (await records.grants.byId(call.caller.grant.id));
  if (!grant || statusOf(grant, call.now) !== 'active') {
    throw new PcpError('not_found', 'the grant has ended');
  }
  call.trail.object(grant.id);
  return grant;
}

/** Spends a credential on new tokens, all or nothing. `conflict` means that it was spent before. */
function defineExchange(action: string): Exchange {
  return defineOperation({
    action,
    input: exchangeSchema,
    output: tokensSchema,
    admit: underOAuthGrant,
    categories: ['grant'],
    run(call, { credential_hash, scopes }) {
      return call.commit(async (records): Promise<Tokens> => {
        const grant = await ownGrant(call, records);
        if (!(await records.oauth.spendCredential(grant, credential_hash))) {
          throw new PcpError('conflict', 'that credential was used before');
        }
        const accessToken = newSecret('at');
        const refreshToken = newSecret('rt');
        await records.grants.addAccessToken(grant, {
          hash: hashSecret(accessToken),
          scopes,
          expiresAt: call.now + ACCESS_TOKEN_LIFETIME,
        });
        await records.oauth.addCredential(grant, {
          hash: hashSecret(refreshToken),
          kind: 'refresh',
          expiresAt: call.now + REFRESH_TOKEN_LIFETIME,
        });
        return {
          access_token: accessToken,
          token_type: 'Bearer',
          expires_in: ACCESS_TOKEN_LIFETIME / SECOND,
          refresh_token: refreshToken,
          scope: (scopes ?? grant.scopes).join(' '),
        };
      });
    },
  });
}

function defineEnding(action: string): Operation<object, void> {
  return defineOperation({
    action,
    input: z.object({}),
    output: z.void(),
    admit: underOAuthGrant,
    categories: ['grant'],
    run(call) {
      return call.commit(async (records) => records.grants.revoke(await ownGrant(call, records)));
    },
  });
}

export const redeemCode = defineExchange('grant.redeem');
export const refreshTokens = defineExchange('grant.refresh');

/** A client disconnects itself. */
export const endOwnGrant = defineEnding('grant.revoke');
/** A spent credential came back, so two parties may hold it. */
export const endReplayedGrant = defineEnding('grant.revoke_replayed');
