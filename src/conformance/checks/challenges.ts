import { splitScopes } from '../../pcp/scopes.ts';
import { type Answer, challengeOf, INITIALIZE } from '../client/mcp.ts';
import { nonsense } from '../client/scratch.ts';
import type { RequirementId } from '../requirements.ts';
import { check, type Run } from '../run.ts';

export function isInvalidToken(answer: Answer): boolean {
  return answer.status === 401 && challengeOf(answer)?.error === 'invalid_token';
}

function expectRejected(run: Run, id: RequirementId, what: string, answer: Answer): void {
  run.expect(id, `${what} gets 401 with invalid_token`, isInvalidToken(answer), answer.summary);
}

export const CHALLENGE_CHECKS = [
  check(['AUTH-10', 'SEC-08'], async (run) => {
    const mcp = run.mcp();
    const list = { method: 'tools/list' };
    const { resource_metadata } = run.target.context;
    for (const answer of [await mcp.post(INITIALIZE), await mcp.postStateless(list)]) {
      const { status, summary } = answer;
      const ids: RequirementId[] = run.target.isLocal ? ['AUTH-10', 'SEC-08'] : ['AUTH-10'];
      if (run.expect(ids, 'a request without a token gets 401', status === 401, summary)) {
        const link = challengeOf(answer)?.resource_metadata;
        const leadsOn = link !== undefined && link === resource_metadata;
        run.expect('AUTH-10', 'the challenge links to the metadata', leadsOn, link ?? 'no link');
      }
    }
  }),

  check(['AUTH-11'], async (run) => {
    const scope = challengeOf(await run.mcp().post(INITIALIZE))?.scope ?? '';
    const supported = [(await run.resourceMetadata()).json?.scopes_supported].flat();
    const isDefault = splitScopes(scope).sort().join() === supported.sort().join();
    const got = scope || 'no scope';
    run.expect('AUTH-11', "the challenge has the metadata's scopes", !!scope && isDefault, got);
  }),

  check(['AUTH-12'], async (run) => {
    expectRejected(run, 'AUTH-12', 'a made-up token', await run.mcp(nonsense()).post(INITIALIZE));
  }),

  // Both tokens are known to work at home, since the run has signed in with them.
  check(['AUTH-25'], async (run) => {
    const answer = await run.mcp(run.token('other')).post(INITIALIZE);
    expectRejected(run, 'AUTH-25', "another context's token", answer);
  }),

  // This leaves a working token in the server's logs, so it is for throwaway contexts only.
  check(['AUTH-23'], async (run) => {
    const url = new URL(run.target.endpoint);
    url.searchParams.set('access_token', run.options.tokens?.narrow ?? run.token('main'));
    run.needWrites();
    const { status, summary } = await run.mcp(undefined, url).post(INITIALIZE);
    run.expect('AUTH-23', 'a token in the URL is refused', status >= 400 && status < 500, summary);
  }),
];
