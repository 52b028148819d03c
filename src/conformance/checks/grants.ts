import type { z } from 'zod';
import { splitScopes } from '../../pcp/scopes.ts';
import { HOUR, MINUTE, SECOND } from '../../pcp/time.ts';
import { INITIALIZE } from '../client/mcp.ts';
import { ASKED_SCOPE, type OAuthClient, tokensSchema } from '../client/oauth-client.ts';
import { eventually } from '../client/patience.ts';
import { check, type Run } from '../run.ts';
import { needed } from '../stops.ts';
import { isInvalidToken } from './challenges.ts';

const UNASKED_SCOPE = 'audit:read';

type Tokens = z.infer<typeof tokensSchema>;

interface Grant {
  client: OAuthClient;
  code: string;
  tokens: Tokens;
}

/** Each check of this file needs a grant of its own, since each ends by destroying it. */
async function withGrant(run: Run, use: (grant: Grant) => Promise<void>): Promise<void> {
  const askPerson = needed(run.options.askPerson, 'needs --interactive');
  const client = await run.oauthClient();
  const sent = await client.approval(askPerson);
  const iss = sent.get('iss') ?? 'no iss';
  run.expect('AUTH-34', 'an approval names its issuer', iss === client.issuer.url, iss);
  const code = sent.get('code') ?? '';
  const reply = await client.redeem(code);
  const tokens = needed(tokensSchema.safeParse(reply.json).data, `a code gave ${reply.summary}`);
  const grant = { client, code, tokens };
  try {
    await use(grant);
  } finally {
    const { refresh_token, access_token } = grant.tokens;
    if (client.issuer.metadata.revocation_endpoint) {
      await client.revoke(refresh_token ?? access_token);
    } else {
      run.leftBehind.push("a grant to the check's client; revoke it");
    }
  }
}

/** Keeps the newest tokens in `grant`. */
async function refresh(grant: Grant, scope?: string): Promise<Tokens | undefined> {
  const token = needed(grant.tokens.refresh_token, 'the server issues no refresh token');
  const tokens = tokensSchema.safeParse((await grant.client.refresh(token, scope)).json).data;
  grant.tokens = { ...grant.tokens, ...tokens };
  return tokens;
}

async function readsLog(run: Run, { access_token }: Tokens): Promise<boolean> {
  const caller = await run.connect(run.mcp(access_token), 'the approved token');
  return (await caller.call('audit_list', { limit: 1 })).succeeded;
}

async function checkTerms(run: Run, grant: Grant): Promise<void> {
  const { expires_in, scope = ASKED_SCOPE } = grant.tokens;
  if (expires_in === undefined) {
    run.gap('AUTH-33', 'the server does not say when a token expires');
  } else {
    const isBrief = expires_in * SECOND <= HOUR;
    run.expect('AUTH-33', 'a token expires within an hour', isBrief, `${expires_in} s`);
  }
  if (scope !== ASKED_SCOPE) {
    run.gap('SCOPE-03', "needs a person who compares the consent screen with the token's scope");
  }
  if (splitScopes(scope).includes(UNASKED_SCOPE)) {
    run.gap('AUTH-32', `needs a grant without ${UNASKED_SCOPE}`);
    return;
  }
  const isAsStated = !(await readsLog(run, grant.tokens));
  run.expect('SCOPE-03', 'a token can do no more than its scope says', isAsStated);
  const wider = await refresh(grant, `${scope} ${UNASKED_SCOPE}`);
  const isWider = wider && (wider.scope?.includes(UNASKED_SCOPE) || (await readsLog(run, wider)));
  run.expect('AUTH-32', 'asking for more at a refresh gains nothing', !isWider);
}

async function checkRevocation(run: Run, grant: Grant): Promise<void> {
  const { access_token, refresh_token } = grant.tokens;
  const mcp = run.mcp(access_token);
  const works = (await mcp.post(INITIALIZE)).status === 200;
  if (!works || !refresh_token || !grant.client.issuer.metadata.revocation_endpoint) {
    run.gap('AUTH-28', 'needs a person who revokes a grant');
    return;
  }
  await grant.client.revoke(refresh_token);
  if (run.expect('AUTH-28', 'a revoked grant cannot be refreshed', !(await refresh(grant)))) {
    const hasEnded = async () => (await mcp.post(INITIALIZE)).status === 401;
    run.expect('AUTH-28', 'its token ends in 5 minutes', await eventually(hasEnded, 5 * MINUTE));
    const answer = await mcp.post(INITIALIZE);
    const isTold = answer.status !== 401 || isInvalidToken(answer);
    run.expect('AUTH-12', "a revoked token's 401 says invalid_token", isTold);
  }
}

export const GRANT_CHECKS = [
  check(['AUTH-28', 'AUTH-32', 'AUTH-33', 'SCOPE-03'], (run) =>
    withGrant(run, async (grant) => {
      await checkTerms(run, grant);
      await checkRevocation(run, grant);
    }),
  ),

  check(['AUTH-30', 'AUTH-31'], (run) =>
    withGrant(run, async (grant) => {
      const { refresh_token: old = '' } = grant.tokens;
      const { refresh_token: next = old } = needed(await refresh(grant), 'a refresh was refused');
      if (run.expect('AUTH-30', 'a refresh gives a new refresh token', next !== old)) {
        await grant.client.refresh(old);
        run.expect('AUTH-31', 'replaying the old one ends the grant', !(await refresh(grant)));
      }
    }),
  ),

  check(['AUTH-22'], (run) =>
    withGrant(run, async ({ client, code }) => {
      const { status, summary } = await client.redeem(code);
      run.expect('AUTH-22', 'a code works only once', status >= 400, summary);
    }),
  ),
];
