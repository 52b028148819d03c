import { expect, test } from 'vitest';
import { inContext } from '../../src/cli/advice.ts';
import { listGrants, revokeGrant } from '../../src/people/grants.ts';
import { commandAt } from '../support/command.js';
import { startHoldall } from '../support/holdall.js';
import { addContext } from '../support/team.js';

test.each([
  ['See: holdall list --deleted', 'See: holdall --context lab list --deleted'],
  [
    'allow it with "holdall member delegate"',
    'allow it with "holdall --context lab member delegate"',
  ],
  ['See: holdall bucket list --context lab'],
  ['open the link that "holdall serve" prints'],
  ['/data/holdall is full'],
])('advice in another context: %s', (advice, expected = advice) => {
  const host = { firstContextId: 1 };
  expect(inContext({ host, context: { id: 2, handle: 'lab' } }, advice)).toBe(expected);
  expect(inContext({ host, context: { id: 1, handle: 'me' } }, advice)).toBe(advice);
});

test("a failure's advice works as it is, and a team's log names the person", async () => {
  const holdall = await startHoldall();
  await addContext(holdall);
  const { ok, fails } = commandAt(holdall.place);
  await ok('token', 'create', 'scribe', '--context', 'team');
  const failure = await fails('token', 'revoke', 'scrib', '--context', 'team');
  expect(await ok(.../See: holdall (.*)/.exec(failure)[1].split(' '))).toContain(
    'scribe (human:owner)',
  );
  expect(await ok('log', '--context', 'team')).toContain('human:owner: cli (management)');
});

test("the log of a client has its calls under grants that have ended, and no other's", async () => {
  const holdall = await startHoldall();
  await (await holdall.connect(undefined, { name: 'noisy' })).call('memory_list');
  const { grants } = await holdall.asOwner(listGrants);
  await holdall.asOwner(revokeGrant, { id: grants[0].id });
  holdall.clock.advance(1000);
  await (await holdall.connect(undefined, { name: 'noisy' })).call('context_brief');
  await (await holdall.connect(undefined, { name: 'quiet' })).call('profile_get');

  const { entries } = await commandAt(holdall.place).json('log', '--client', 'noisy');
  expect(entries.map(({ action }) => action)).toEqual(['context_brief', 'memory_list']);
  const all = await commandAt(holdall.place).json('log', '--assistants');
  expect(all.entries).toEqual(expect.arrayContaining(entries));
  expect(all.entries.map(({ client }) => client)).not.toContain('cli');
});
