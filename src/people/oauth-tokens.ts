import { z } from 'zod';
import { type Admit, type Call, defineOperation, type Operation } from '../access/operation.ts';
import { PcpError } from '../pcp/errors.ts';
import { IDLE_DAYS } from '../pcp/limits.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../pcp/time.ts';
import type { ContextRecords } from '../store/context/context-records.ts';
import type { Grant } from '../store/context/grants.ts';
import { issueAccessToken, issueCredential } from './grant-secrets.ts';
import { statusOf } from './grant-view.ts';

export const ACCESS_TOKEN_LIFETIME = HOUR;
/** Starts again at each refresh, so it is also how long a grant may lie idle (PCP §3.4 item 7). */
const REFRESH_TOKEN_LIFETIME = IDLE_DAYS * DAY;
/** Counted from a refresh token's first use. A replay does not start it again. */
export const GRACE_MINUTES = 15;

const exchangeSchema = z.object({
  credential_hash: z.string(),
  asked_scopes: z.array(z.string()),
  /** Narrows the access token. It can never add to the grant. */
  scopes: z.array(z.string()).optional(),
});

export const tokensSchema = z.object({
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

type Spend = (call: Call, records: ContextRecords, grant: Grant, hash: string) => Promise<boolean>;

const spendOnce: Spend = (_call, { oauth }, grant, hash) => oauth.spendCredential(grant, hash);

/** Each replay gets a successor of its own, so it does not matter which one a client keeps. */
const spendWithGrace: Spend = async (call, { oauth }, grant, hash) => {
  if (await oauth.spendCredential(grant, hash)) {
    return true;
  }
  return grant.refreshGrace && oauth.wasSpentAfter(grant, hash, call.now - GRACE_MINUTES * MINUTE);
};

/** Spends a credential on new tokens, all or nothing. `conflict` means that it was spent before. */
function defineExchange(action: string, spend: Spend): Exchange {
  return defineOperation({
    action,
    input: exchangeSchema,
    output: tokensSchema,
    admit: underOAuthGrant,
    // A spent credential opens nothing, and must still be recognised as a replay.
    worksLocked: true,
    categories: ['grant'],
    run(call, { credential_hash, asked_scopes, scopes }) {
      return call.commit(async (records): Promise<Tokens> => {
        const grant = await ownGrant(call, records);
        if (!(await spend(call, records, grant, credential_hash))) {
          throw new PcpError('conflict', 'that credential was used before');
        }
        // Under the grace, a replay must still be able to hand the keys on.
        const replayableFor = grant.refreshGrace && spend === spendWithGrace ? GRACE_MINUTES : 0;
        await records.keys.slots.endBy(
          { credential: credential_hash },
          call.now + replayableFor * MINUTE,
        );

        const accessToken = await issueAccessToken(call, records, grant, 'at', {
          scopes,
          expiresAt: call.now + ACCESS_TOKEN_LIFETIME,
        });
        const refreshToken = await issueCredential(call, records, grant, {
          kind: 'refresh',
          askedScopes: asked_scopes,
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
    worksLocked: true,
    endsKeyCopies: true,
    admit: underOAuthGrant,
    categories: ['grant'],
    run(call) {
      return call.commit(async (records) => records.grants.revoke(await ownGrant(call, records)));
    },
  });
}

export const redeemCode = defineExchange('grant.redeem', spendOnce);
export const refreshTokens = defineExchange('grant.refresh', spendWithGrace);

/** A client disconnects itself. */
export const endOwnGrant = defineEnding('grant.revoke');
/** A spent credential came back, so two parties may hold it. */
export const endReplayedGrant = defineEnding('grant.revoke_replayed');
