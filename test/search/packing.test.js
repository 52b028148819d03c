import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ContextIndex } from '../../src/search/index/context-index.ts';
import { mergeSegments } from '../../src/search/index/merge.ts';
import { NameTableBuilder, nameCode, rowsNamed } from '../../src/search/index/name-table.ts';
import { Pace } from '../../src/search/index/pace.ts';
import { countOf, entriesOf, rowOf } from '../../src/search/index/postings.ts';
import { PostingsBuilder } from '../../src/search/index/postings-builder.ts';
import { factOf, MAX_SEGMENT_SIZE, Segment } from '../../src/search/index/segment.ts';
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

test('a table of names finds the rows that have a name, and a merge drops and renumbers them', () => {
  const NAMES = ['Garden Plan', 'shed', '杭州', ''];
  const row = fc.record({ names: fc.subarray(NAMES), stays: fc.boolean() });
  const property = fc.property(fc.array(row), (rows) => {
    // The last rows of a full segment.
    const first = MAX_SEGMENT_SIZE - rows.length;
    const builder = new NameTableBuilder();
    const newRows = new Int32Array(MAX_SEGMENT_SIZE).fill(-1);
    const staying = rows.filter(({ stays }) => stays);
    for (const [at, one] of rows.entries()) {
      builder.add(first + at, one.names);
      newRows[first + at] = staying.indexOf(one);
    }
    const merger = new NameTableBuilder();
    merger.copy(builder.finish(), newRows);

    for (const name of [...NAMES, 'garden']) {
      const holders = (list, from) =>
        list.flatMap(({ names }, at) => (names.includes(name) ? [from + at] : []));
      const code = nameCode(name.toUpperCase().replace(' ', '_'));
      expect(rowsNamed(builder.finish(), code)).toEqual(holders(rows, first));
      expect(rowsNamed(merger.finish(), code)).toEqual(holders(staying, 0));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});

test('columns that most segments have take no room, and those that nearly match stay exact', () => {
  const never = new Float64Array(1000).fill(Infinity);
  const rows = Uint32Array.from(never.keys());
  expect(toBytes({ never, rows }).length).toBeLessThan(100);

  const data = {
    never,
    rows,
    nearly: never.with(999, 5),
    otherType: new Uint32Array(1000),
    tooLong: new Float64Array(2 * MAX_SEGMENT_SIZE),
  };
  expect(fromBytes(toBytes(data))).toStrictEqual(data);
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
  const [{ data, range }] = index.segments;
  const loaded = fromBytes(toBytes(data));
  expect(loaded).toEqual(data);
  expect(loaded.pages.flags).toBe(loaded.pages.importance);

  const restarted = new ContextIndex(0, undefined);
  restarted.append(new Segment(range, loaded));
  for (const one of [index, restarted]) {
    one.drop(2);
    expect(factOf(one.find(2), 'flags')).not.toBe(0);
    expect(factOf(one.find(2), 'importance')).toBe(0);
  }
  expect(fromBytes(toBytes(loaded)).pages.importance).toEqual(new Float64Array(5));
});

test('segments whose sizes fall only gently are merged', async () => {
  const index = new ContextIndex(0, undefined);
  for (const count of [100, 10, 9, 8, 7, 2]) {
    await appendPages(index, count);
  }
  await mergeSegments(index);
  expect(index.segments.map(({ size }) => size)).toEqual([100, 36]);
});
