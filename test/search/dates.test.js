import { expect, test } from 'vitest';
import { DAY } from '../../src/pcp/time.ts';
import { dateIn } from '../../src/search/text/dates.ts';
import { startHoldall } from '../support/holdall.js';
import { connect } from './search-support.js';

const WEDNESDAY = Date.parse('2026-03-11T10:00:00Z');
const dayOf = (time) => (Number.isFinite(time) ? new Date(time).toISOString().slice(0, 10) : '');

test.each([
  ['on 2025-05-03', '2025-05-03..2025-05-04'],
  ['the 3rd of May, 2025', '2025-05-03..2025-05-04'],
  ['May 3,2025', '2025-05-03..2025-05-04'],
  ['dec 2024', '2024-12-01..2025-01-01'],
  ['in June', '2025-06-01..2025-07-01'],
  ['last March', '2025-03-01..2025-04-01'],
  ['trips in 2023', '2023-01-01..2024-01-01'],
  ['Yesterday', '2026-03-10..2026-03-11'],
  ['last week', '2026-03-02..2026-03-09'],
  ['three months ago', '2025-12-01..2026-01-01'],
  ['since May 2025', '2025-05-01..'],
  ['before 2020', '..2021-01-01'],
  ['the Friday before 3 May 2025', '2025-05-03..2025-05-04'],
  ['may I march on port 8080', undefined],
  ["what is in June's bag", undefined],
  ['the last week of the course', undefined],
])('the date in "%s" is %s', (query, expected) => {
  const [period] = dateIn(query, WEDNESDAY)?.periods ?? [];
  expect(period && `${dayOf(period.start)}..${dayOf(period.end)}`).toBe(expected);
});

test('B8: a date in the query favours what happened then, and each hit has its date', async () => {
  const { write, search, find } = await connect(await startHoldall());
  const days = { exact: '2023-05-03', near: '2023-05-06', far: '2023-09-01' };
  for (const [path, at] of Object.entries(days)) {
    await write(path, 'Dinner out.', { source: { at } });
  }
  const { results } = await search('dinner on 3 May 2023');
  expect(results.map(({ path, date }) => [path, date])).toEqual(Object.entries(days));
  expect(await find('dinner in September')).toEqual(['far', 'near', 'exact']);
});

test('a page that names the date is as good as one from it', async () => {
  const { write, find } = await connect(await startHoldall());
  await write('about', 'Tax return for 2023.', { source: { at: '2024-04-01' } });
  await write('from', 'Tax return for 2022.', { source: { at: '2023-04-01' } });
  expect(await find('tax return 2023')).toEqual(['about', 'from']);
});

test("a date alone finds that day's pages, marked as weak", async () => {
  const holdall = await startHoldall();
  const { write, raw } = await connect(holdall);
  const daysAgo = (count) => ({ source: { at: dayOf(holdall.clock() - count * DAY) } });
  await write('wanted', 'Plums.', daysAgo(1));
  await write('older', 'Pears.', daysAgo(3));
  const { structuredContent, content } = await raw('memory_search', {
    query: 'what happened yesterday',
  });
  expect(structuredContent.results).toMatchObject([{ path: 'wanted', weak: true }]);
  expect(content[0].text).toContain('weak="true"');
});
