import { describe, expect, test } from 'vitest';
import { startHoldall } from '../support/holdall.js';
import { modelsFolder } from '../support/parts.js';
import { EVERYDAY_PAGES, UNANSWERABLE } from './everyday-set.js';
import { connect, numbered, pathsOf, storePages } from './search-support.js';

const WITH_MODEL = { HOLDALL_EMBEDDER: '', HOLDALL_MODELS: modelsFolder };

async function holdingEverydayPages(settings) {
  const holdall = await startHoldall({ settings });
  await storePages(
    holdall,
    EVERYDAY_PAGES.map(({ queries: _, ...page }) => page),
  );
  await holdall.host.search.drain();
  return connect(holdall);
}

async function measure({ search }) {
  const asked = EVERYDAY_PAGES.flatMap(({ path, queries }) =>
    queries.map((query) => ({ path, query })),
  );
  const tally = { notFirst: [], notInThree: [], wronglyWeak: [], wronglySure: [] };
  for (const { path, query } of asked) {
    const result = await search(query, { limit: 3 });
    const place = pathsOf(result).indexOf(path);
    tally.notFirst.push(...(place === 0 ? [] : [query]));
    tally.notInThree.push(...(place >= 0 ? [] : [query]));
    tally.wronglyWeak.push(...(result.results[place]?.weak ? [query] : []));
  }
  for (const query of UNANSWERABLE) {
    const { results } = await search(query);
    tally.wronglySure.push(...(results.every(({ weak }) => weak) ? [] : [query]));
  }
  return tally;
}

function expectAtMost(tally, limits) {
  for (const [name, limit] of Object.entries(limits)) {
    expect(tally[name].length, `${name}: ${tally[name].join('; ')}`).toBeLessThanOrEqual(limit);
  }
}

// The limits are today's results. Lower them when ranking improves, and never raise them.
describe('everyday notes, documents and code facts', () => {
  test('are found by keywords', async () => {
    const tally = await measure(await holdingEverydayPages());
    expectAtMost(tally, { notFirst: 30, notInThree: 28, wronglyWeak: 13, wronglySure: 0 });
  });

  test.skipIf(!modelsFolder)('are found with the model', async () => {
    const tally = await measure(await holdingEverydayPages(WITH_MODEL));
    expectAtMost(tally, { notFirst: 5, notInThree: 1, wronglyWeak: 8, wronglySure: 0 });
  });
});

test.skipIf(!modelsFolder)('one stray keyword does not outrank a note that answers', async () => {
  const holdall = await startHoldall({ settings: WITH_MODEL });
  await storePages(holdall, [
    { path: 'sleep', title: 'Sleep', body: 'I go to bed at eleven and wake at six.' },
    { path: 'bread', title: 'Bread', body: 'The dough takes a long time to rise.' },
  ]);
  await holdall.host.search.drain();
  const { results } = await (await connect(holdall)).search('what time do I turn in?');
  expect(results[0].path).toBe('sleep');
});

test.skipIf(!modelsFolder)('a loose match is weak only where chance could explain it', async () => {
  const holdall = await startHoldall({ settings: WITH_MODEL });
  const { search } = await connect(holdall);
  const query = 'which ingredients must I avoid?';
  const others = (more) =>
    numbered(300, (n) => ({ path: `${more.sensitivity}/${n}`, body: `Invoice ${n}.`, ...more }));
  async function bestAfterStoring(pages) {
    await storePages(holdall, pages);
    await holdall.host.search.drain();
    const [{ path, weak }] = (await search(query)).results;
    return { path, weak };
  }

  const allergy = { path: 'allergy', title: 'Allergy', body: "I'm allergic to peanuts." };
  const sure = { path: 'allergy', weak: undefined };
  expect(await bestAfterStoring([allergy])).toEqual(sure);
  expect(await bestAfterStoring(others({ sensitivity: 'sensitive' }))).toEqual(sure);
  expect(await bestAfterStoring(others({ sensitivity: 'normal' }))).toEqual({
    ...sure,
    weak: true,
  });
});
