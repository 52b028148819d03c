import fc from 'fast-check';
import { expect, it } from 'vitest';
import { startHoldall } from '../support/holdall.js';
import { postMcp, toolCall } from '../support/mcp-client.js';
import { onEachDatabase } from '../support/places.js';
import { addContext } from '../support/team.js';
import { Model } from './access-model/model.js';
import { observe } from './access-model/observe.js';
import * as allSteps from './access-model/steps.js';

const steps = { ...allSteps };

const STEPS_PER_WORLD = 110;
// More seeds for a longer look: HOLDALL_TEST_SEEDS=50.
const SEEDS = Number(process.env.HOLDALL_TEST_SEEDS ?? 2);

const times = (count, step) => Array(count).fill(step);

const OPENING = [
  ...times(4, 'join'),
  ...times(2, 'makeBucket'),
  ...times(16, 'share'),
  ...times(7, 'grant'),
];

const MIX = Object.entries({
  create: 12,
  rewrite: 8,
  resolve: 8,
  share: 6,
  move: 5,
  grant: 4,
  narrow: 2,
  join: 1,
  makeBucket: 1,
  discard: 1,
  revoke: 1,
  endDelegation: 1,
  suspendOrResume: 1,
  remove: 1,
}).flatMap(([step, weight]) => times(weight, step));

async function newWorld(holdall, seed, tallies) {
  const team = await addContext(holdall, { handle: `team-${seed}` });
  const dice = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 5000 });
  let words = 0;
  return {
    team,
    model: new Model(),
    owners: new Map(),
    scores: new Map(),
    pick: (choices) => choices[dice.pop() % choices.length],
    /** Unique, and no part of any other. */
    word: () => `w${++words}w`,
    async call({ tokens }, name, args) {
      const answer = await (
        await postMcp(team.url, tokens.chatgpt.token, toolCall(name, args))
      ).json();
      return answer.result?.structuredContent ?? answer;
    },
    tally(step, outcome) {
      tallies.add(`${step} ${outcome}`);
      return outcome;
    },
  };
}

onEachDatabase('a team under random changes', (database) => {
  it('shows each grant what a simple model says, and nothing else', {
    timeout: SEEDS * 120_000,
  }, async () => {
    const holdall = await startHoldall({ database });
    const tallies = new Set();

    for (let seed = 1; seed <= SEEDS; seed++) {
      const world = await newWorld(holdall, seed, tallies);
      for (let count = 0; count < OPENING.length + STEPS_PER_WORLD; count++) {
        const step = OPENING[count] ?? world.pick(MIX);
        try {
          await steps[step](world);
          if (count >= OPENING.length) {
            await observe(world, world.pick(world.model.grants));
          }
        } catch (error) {
          error.message = `Seed ${seed}, step ${count} (${step}): ${error.message}`;
          throw error;
        }
      }
    }

    // A run that never got this far would prove little.
    expect([...tallies]).toEqual(
      expect.arrayContaining([
        'create applied',
        'create proposed',
        'rewrite proposed',
        'rewrite conflict',
        'move applied',
        'move refused',
        'resolve approved',
        'resolve rejected',
        'scores compared',
        'observe ended',
      ]),
    );
  });
});
