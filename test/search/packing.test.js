import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ContextIndex } from '../../src/search/index/context-index.ts';
import { mergeSegments } from '../../src/search/index/merge.ts';
import { Pace } from '../../src/search/index/pace.ts';
import { countOf, entriesOf, rowOf } from '../../src/search/index/postings.ts';
import { PostingsBuilder } from '../../src/search/index/postings-builder.ts';
import { factOf } from '../../src/search/index/segment.ts';
import { SegmentBuilder } from '../../src/search/index/segment-builder.ts';
import { fromBytes, toBytes } from '../../src/search/index/segment-bytes.ts';
import * as strings from '../../src/search/index/string-table.ts';
import { contentOf } from './search-support.js';

const TERMS = ['', 'a', 'ab', 'b', '杭', '😀', '\uffff'];

test('postings give back every row and count, however far apart or large', async () => {
  const row = fc.record({
    gap: fc.constantFrom(1, 15, 16, 2047, 2048, 300_000),
    counts: fc.dictionary(fc.constantFrom(...TERMS), fc.constantFrom(1, 7, 8, 255, 300)),
  });
  const property = fc.asyncProperty(fc.array(row, { maxLength: 20 }), async (rows) => {
    const builder = new PostingsBuilder();
    const expected = new Map([...TERMS, 'aa', 'z'].map((term) => [term, []]));
    let number = -1;
    for (const { gap, counts } of rows) {
      number += gap;
      for (const [term, count] of Object.entries(counts)) {
        builder.add(number, Array(count).fill(term));
        expected.get(term).push([number, Math.min(count, 255)]);
      }
    }
    const postings = await builder.finish(new Pace());
    const read = (...args) =>
      [...entriesOf(postings, ...args)].map((entry) => [rowOf(entry), countOf(entry)]);
    for (const [term, entries] of expected) {
      expect(read(term)).toEqual(entries);
      expect(read(term, 2)).toEqual(entries.slice(0, 2));
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

test('a table of strings answers as the strings would, whether they are narrow or wide', () => {
  const narrow = ['a', 'b', '\xff'];
  for (const units of [narrow, [...narrow, '\u0100', '\ud83d', '\ude00', '\uffff']]) {
    const text = fc.string({ unit: fc.constantFrom(...units), maxLength: 3 });
    const property = fc.property(fc.array(text), text, (list, last) => {
      const table = strings.packStrings(list.sort());
      // U+0161 ends in the same byte as "a".
      for (const other of [...list, last, '\u0161']) {
        const ask = (question) => list.map((_, at) => question(table, at, other));
        expect(ask(strings.stringAt)).toEqual(list);
        expect(ask(strings.equals)).toEqual(list.map((one) => one === other));
        expect(ask(strings.startsWith)).toEqual(list.map((one) => one.startsWith(other)));
        expect(strings.firstFrom(table, other)).toBe(list.filter((one) => one < other).length);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 100 });
  }
});

async function appendPages(index, count) {
  const builder = new SegmentBuilder(new Pace());
  const after = index.lastChange;
  for (let key = after + 1; key <= after + count; key++) {
    const page = contentOf({ path: `p${key}`, body: `café 杭州 ${key}`, tags: ['\ud800'] });
    await builder.add({ key, change: key, state: { ...page, key, version: 1 } });
  }
  index.append(await builder.finish({ after, last: after + count }));
}

test('a stored segment loads as it was, and a change to a shared column reaches no other', async () => {
  const index = new ContextIndex(0, undefined);
  await appendPages(index, 5);
  const [{ data }] = index.segments;
  const loaded = fromBytes(toBytes(data));
  expect(loaded).toEqual(data);
  expect(loaded.pages.flags).toBe(loaded.pages.importance);

  index.drop(2);
  expect(factOf(index.find(2), 'flags')).not.toBe(0);
  expect(factOf(index.find(2), 'importance')).toBe(0);
});

test('segments whose sizes fall only gently are merged', async () => {
  const index = new ContextIndex(0, undefined);
  for (const count of [100, 10, 9, 8, 7, 2]) {
    await appendPages(index, count);
  }
  await mergeSegments(index);
  expect(index.segments.map(({ size }) => size)).toEqual([100, 36]);
});
