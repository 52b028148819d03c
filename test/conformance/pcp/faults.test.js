import { expect, it } from 'vitest';
import { onOutput, together } from './breaking.js';
import { FAULT_GROUPS, GRANT_FAULT_GROUPS, PUBLIC_FAULTS } from './faults.js';
import { faultsOf, idsWith, resultOf, startEmpty, startTeam, willingOwner } from './subjects.js';

/** A whole run takes a second or two, so by default the faults of a group share one. */
const ONE_BY_ONE = process.env.HOLDALL_TEST_EACH_FAULT === 'on';

const batchesOf = (group) => (ONE_BY_ONE ? group.map((fault) => [fault]) : [group]);

async function expectCaught(subject, faults, options) {
  subject.proxy.fault = together(faults.map(([, , make]) => make(subject)));
  const report = await subject.check(options);

  const expected = [...new Set(faults.flatMap(([, ids]) => ids.split(' ')))].sort();
  const story = [...faults.map(([name]) => name), ...faultsOf(report)].join('\n');
  expect.soft(idsWith(report, 'fail', 'warn').sort(), story).toEqual(expected);
  expect.soft(report.ok).toBe(expected.every((id) => resultOf(report, id).level === 'SHOULD'));
}

it('finds each public fault without a token, on exactly its ids', async () => {
  const subject = await startTeam();
  for (const fault of PUBLIC_FAULTS) {
    await expectCaught(subject, [fault], { tokens: {}, otherUrl: undefined });
  }
});

it('finds a placeholder for an empty profile, where a real Holdall passes', async () => {
  const subject = await startEmpty();
  expect(resultOf(await subject.check(), 'PROF-05').status).toBe('pass');

  const placeholder = () =>
    onOutput(/profile_get/, (output) => Object.assign(output, { profile: {} }));
  await expectCaught(subject, [['a placeholder', 'PROF-01 PROF-05', placeholder]]);
});

const titled = (faults) => [faults[0][0] + (faults.length > 1 ? ', and more' : ''), faults];

it.each(FAULT_GROUPS.flatMap(batchesOf).map(titled))('finds %s', async (_, faults) => {
  await expectCaught(await startTeam(), faults, { allowWrites: true });
});

it.each(GRANT_FAULT_GROUPS.flatMap(batchesOf).map(titled))('finds %s', async (_, faults) => {
  const subject = await startTeam();
  const askPerson = await willingOwner(subject);
  const options = { tokens: {}, otherUrl: undefined, allowWrites: true, askPerson };
  await expectCaught(subject, faults, options);
});
