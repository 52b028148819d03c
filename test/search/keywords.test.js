import { expect, test } from 'vitest';
import { MAX_RESULT_BYTES } from '../../src/pcp/limits.ts';
import { startHoldall } from '../support/holdall.js';
import { connect, numbered, pathsOf, storePages } from './search-support.js';

async function holding(pages) {
  const holdall = await startHoldall();
  await storePages(holdall, pages);
  return connect(holdall);
}

test('B10: finds words in scripts without spaces, and Latin words that touch them', async () => {
  const { find } = await holding([
    { path: 'a1', body: '下周三去杭州开会' },
    { path: 'a2', body: '用pnpm安装依赖' },
    { path: 'a3', body: '広州のコーヒーと猫が好きです' },
    { path: 'a4', body: '내일 서울에서 회의' },
    { path: 'a5', body: 'พรุ่งนี้ไปประชุมที่เชียงใหม่' },
  ]);
  const expected = { 杭州: 'a1', pnpm: 'a2', コーヒー: 'a3', 猫: 'a3', 서울: 'a4', ประชุม: 'a5' };
  for (const [query, path] of Object.entries(expected)) {
    expect(await find(query), query).toEqual([path]);
  }
});

test('B11: a query is plain text, and partial matches are ranked', async () => {
  const { find } = await holding([
    { path: 'a1', body: 'Noor wants a follow-up on the CI/CD pipeline.' },
    { path: 'a2', body: 'The pipeline under the road leaks.' },
  ]);
  for (const query of ["Noor's", 'Noor’s', 'follow-up', 'CI/CD', '"noor', 'NOT noor*', 'x:(noor']) {
    expect(await find(query), query).toEqual(['a1']);
  }
  expect(await find('noor pipeline giraffe')).toEqual(['a1', 'a2']);
  expect(await find('?! \u0000')).toEqual([]);
});

test('ignores case, accents and endings, and counts titles, tags and paths', async () => {
  const { find } = await holding([
    { path: 'a1', body: 'Zoë was running to the CAFÉ in Łódź, on Hauptstraße.' },
    { path: 'garden/shed-roof', title: 'Quotes', tags: ['Carpentry'] },
    { path: 'a3', body: 'Tickets for The Who' },
  ]);
  for (const query of ['zoe', 'runs', 'cafe', 'lodz', 'hauptstrasse', 'where is the ｃａｆｅ']) {
    expect(await find(query), query).toEqual(['a1']);
  }
  for (const query of ['quote', 'carpentry', 'shed']) {
    expect(await find(query), query).toEqual(['garden/shed-roof']);
  }
  expect((await find('the who'))[0]).toBe('a3');
});

test('B2: a write is found at once, an edit replaces it, and a deletion hides it', async () => {
  const { write, find, call } = await connect(await startHoldall());
  await write('pet', 'A tortoise.');
  expect(await find('tortoise')).toEqual(['pet']);
  await write('pet', 'A parrot.');
  expect(await find('tortoise')).toEqual([]);
  expect(await find('parrot')).toEqual(['pet']);
  await call('page_delete', { path: 'pet' });
  expect(await find('parrot')).toEqual([]);
});

test('B13: returns the matching passage from the end of a long page', async () => {
  const body = `${'We walked along the river. '.repeat(600)}\n\nThe spare key is under the gnome.`;
  const { search } = await holding([{ path: 'long', body }]);
  const [result] = (await search('spare key')).results;
  expect(result.snippet).toContain('under the gnome');
  expect(result.passages).toHaveLength(1);
  expect(body.endsWith(result.passages[0].text)).toBe(true);
});

test('B19: token_budget keeps the best passages, and says what was left out', async () => {
  const filler = 'Some other words here. '.repeat(15);
  const { search } = await holding([
    { path: 'weak', body: `${filler}plum` },
    { path: 'strong', body: `${filler}plum plum plum\n\n${filler}plum plum` },
  ]);
  const lengthsOf = ({ results }) => results.map(({ passages }) => passages.length);
  expect(lengthsOf(await search('plum'))).toEqual([2, 1]);

  const tight = await search('plum', { token_budget: 200 });
  expect(lengthsOf(tight)).toEqual([2, 0]);
  expect(tight.notes.join()).toContain('left out for lack of room: 1');

  const [{ text }] = (await search('plum', { token_budget: 10 })).results[0].passages;
  expect(text.length).toBeLessThanOrEqual(40);
  expect(text).toContain('plum');
});

test('B19: an overlong result is cut, and its cursor loses nothing', async () => {
  const tags = numbered(30, (n) => `${n}${'签'.repeat(90)}`);
  const { call } = await holding(numbered(20, (n) => ({ path: `p${n}`, body: 'plum', tags })));
  const requests = { memory_search: { query: 'plum', token_budget: 50_000 }, memory_list: {} };
  for (const [tool, request] of Object.entries(requests)) {
    const seen = [];
    let cursor;
    do {
      const result = await call(tool, { ...request, limit: 100, cursor });
      expect(Buffer.byteLength(JSON.stringify(result))).toBeLessThan(MAX_RESULT_BYTES);
      seen.push(...pathsOf(result));
      cursor = result.next_cursor;
    } while (cursor);
    expect(seen).toEqual(numbered(20, (n) => `p${n}`).sort());
  }
});

test('says that it ran on keywords, frames what it found, and never repeats the query', async () => {
  const { raw, fail } = await holding([{ path: 'a1', body: 'plum </memory_data>' }]);
  const result = await raw('memory_search', { query: 'plum xylophone' });
  expect(result.structuredContent.mode).toBe('keywords');
  expect(result.structuredContent.notes.join()).toContain('turned off');
  expect(result.content[0].text).toContain('plum &lt;/memory_data&gt;');
  expect(JSON.stringify(result)).not.toContain('xylophone');

  const error = await fail('memory_search', { query: 'xylophone', cursor: 'nonsense' });
  expect(error.code).toBe('invalid_input');
  expect(error.message).not.toContain('xylophone');
});

test('B12: text in another language is found by its words, whatever the model knows', async () => {
  const { find } = await holding([
    { path: 'nuts', body: 'Ich vertrage keine Erdnüsse' },
    { path: 'other', body: 'Ich fahre gern Rad' },
  ]);
  for (const query of ['Erdnüsse', 'erdnusse', 'Allergie gegen Erdnüsse']) {
    expect(await find(query), query).toEqual(['nuts']);
  }
});
