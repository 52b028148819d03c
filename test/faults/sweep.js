// Fails each statement of a change in turn, and holds what is left to the promises of docs/faults.md.
import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { expect } from 'vitest';
import { withFault } from './driver.js';

export const IS_LONG_RUN = process.env.HOLDALL_TEST_FAULTS === 'all';
export const TIME_LIMIT = IS_LONG_RUN ? 3_600_000 : 120_000;

/**
 * `prepare` sets the same scene each time, and gives:
 * - `act`, which makes the change, and rejects unless it is acknowledged;
 * - `observe`, which gives the state as named pieces;
 * - `audited`, the actions that the access log shows as done since the scene was set;
 * - `end`, if there is anything to clear away.
 *
 * `entry` is the action that a whole change is logged as. A change that goes `inSteps` is logged as
 * `announcement` first. `doubt` is how the answer reads when PostgreSQL's own answer was lost.
 */
export async function sweep(
  title,
  change,
  prepare,
  trialsOf = IS_LONG_RUN ? allTrials : someTrials,
) {
  // Observing leaves entries in the log, which a restore moves. So it gets a scene of its own.
  const untouched = await prepare();
  const before = await untouched.observe();
  await untouched.end?.();

  const scene = await prepare();
  const { error, statements } = await withFault({}, scene.act);
  expect(error).toBeUndefined();
  const after = await scene.observe();
  expect(after).not.toEqual(before);
  await scene.end?.();

  const tally = { absent: 0, partial: 0, whole: 0 };
  for (const trial of trialsOf(statements)) {
    const meant = statements[trial.nth - 1];
    tally[await check({ ...change, before, after }, await prepare(), { ...trial, meant })]++;
  }
  expect(tally.absent).toBeGreaterThan(0);
  if (IS_LONG_RUN) {
    console.log(`${title}: ${statements.length} statements, left ${JSON.stringify(tally)}`);
  }
}

export const isCommit = (text) => /^commit/i.test(text);

/** A backup's name holds its schema's, and the time. */
const formOf = (text) => text.replace(/[0-9a-f]{13,}/g, '');

function allTrials(statements) {
  return statements.flatMap((text, index) => {
    const faults = isCommit(text) ? ['once', 'lasting', 'abrupt'] : ['once', 'lasting'];
    return faults.map((fault) => ({ nth: index + 1, fault }));
  });
}

/** The first commit, the last, and one statement that moves with their number. */
function someTrials(statements) {
  const max = statements.length;
  const [nth] = fc.sample(fc.noBias(fc.integer({ min: 1, max })), { seed: max, numRuns: 1 });
  return [
    { nth: statements.findIndex(isCommit) + 1, fault: 'lasting' },
    { nth: statements.findLastIndex(isCommit) + 1, fault: 'abrupt' },
    { nth, fault: 'once' },
  ];
}

async function check(change, scene, trial) {
  const { before, after, inSteps, entry, announcement, doubt = /may have been saved/ } = change;
  const { error, hit } = await withFault(trial, scene.act);
  const about = (promise) => `${promise}, after fault "${trial.fault}" at ${trial.nth}: ${hit}`;
  expect(hit, about('the fault was reached')).toBeDefined();
  expect(formOf(hit), about('the fault hit what it was meant for')).toBe(formOf(trial.meant));
  const state = await scene.observe();
  const isWhole = isDeepStrictEqual(state, after);
  const isAbsent = isDeepStrictEqual(state, before);

  if (inSteps) {
    for (const name of Object.keys({ ...before, ...after, ...state })) {
      expect([before[name], after[name]], about(`${name} is whole`)).toContainEqual(state[name]);
    }
  } else if (!isAbsent) {
    expect(state, about('whole or absent')).toEqual(after);
  }

  if (!error) {
    expect(state, about('acknowledged means whole')).toEqual(after);
  } else if (!inSteps && isWhole) {
    const isLostAnswer = trial.fault === 'abrupt' && hit === 'commit';
    expect(isLostAnswer && doubt.test(error.message), about('refused means absent')).toBe(true);
  }

  if (entry) {
    const audited = await scene.audited();
    if (!isAbsent) {
      expect(audited, about('a change is on record')).toContain(announcement ?? entry);
    }
    if (!error || !isWhole) {
      expect(audited.includes(entry), about('the log tells the truth')).toBe(!error);
    }
  }

  if (error && (inSteps || isAbsent)) {
    const retry = await withFault({}, scene.act);
    expect(retry.error, about('a retry succeeds')).toBeUndefined();
    expect(await scene.observe(), about('a retry finishes it')).toEqual(after);
  }
  await scene.end?.();
  return (isAbsent && 'absent') || (isWhole ? 'whole' : 'partial');
}
