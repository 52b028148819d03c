import { expect, it } from 'vitest';
import { claimFor } from '../../src/pcp/claim.ts';
import { DAY } from '../../src/pcp/time.ts';
import { revokeGrant } from '../../src/people/grants.ts';
import { createToken } from '../../src/people/tokens.ts';
import { intercepting } from '../faults/driver.js';
import { startHoldall } from '../support/holdall.js';
import { addContext } from '../support/team.js';

it('claims only the profile of its kind, and only a listed one', () => {
  const claims = (claimed) =>
    ['personal', 'work', 'team'].map((kind) => claimFor(kind, [], claimed));
  expect(claims(['personal'])).toEqual([['personal'], ['personal'], undefined]);
  expect(claims(['team'])).toEqual([undefined, undefined, ['team']]);
});

it('drops a claim while a grant for another toolset is in force in that context', async () => {
  const holdall = await startHoldall();
  const { host, clock, asOwner } = holdall;
  const claim = async () => {
    const inUse = await host.store.host.contexts.toolsetsInUse(host.firstContextId, clock());
    return claimFor('personal', inUse, ['personal']);
  };
  await holdall.newToken();
  await (await addContext(holdall)).newToken(undefined, { toolset: 'genesys' });
  expect(await claim()).toEqual(['personal']);

  const { grant } = await asOwner(createToken, { name: 'one', toolset: 'plurality' });
  expect(await claim()).toBeUndefined();
  await asOwner(revokeGrant, { id: grant.id });
  await asOwner(createToken, { name: 'two', toolset: 'chatgpt', lifetime_ms: DAY });
  expect(await claim()).toBeUndefined();
  clock.advance(2 * DAY);
  expect(await claim()).toEqual(['personal']);
});

it('reads no grant for a discovery document that claims nothing', async () => {
  const { origin } = await startHoldall();
  const statements = [];

  const document = await intercepting(
    (text) => void statements.push(text),
    async () => (await fetch(`${origin}/.well-known/pcp.json`)).json(),
  );

  expect(document).not.toHaveProperty('conformance');
  expect(statements.join()).toContain('"contexts"');
  expect(statements.join()).not.toContain('"grants"');
});
