import fc from 'fast-check';
import { expect, test } from 'vitest';
import { excerptOf } from '../../src/search/excerpts.ts';
import { cutPassages } from '../../src/search/text/passages.ts';
import { quantize, VectorTable } from '../../src/search/vectors/vector-table.ts';

const pieces = ['word ', 'End. ', '\n', '\n\n', '\r\n\r\n', '\n## Title\n', '😀', '杭州。'];
const bodies = fc
  .array(fc.tuple(fc.constantFrom(...pieces), fc.constantFrom(1, 1, 2, 40, 500)), { maxLength: 30 })
  .map((runs) => runs.map(([piece, count]) => piece.repeat(count)).join(''));

test('passages are whole characters, at most 900 long, and together the whole body', () => {
  const property = fc.property(bodies, (body) => {
    const texts = cutPassages(body).map(({ start, end }) => body.slice(start, end));
    expect(texts.filter((text) => text.length > 900 || !text.isWellFormed())).toEqual([]);
    expect(texts.join('').replace(/\s/g, '')).toBe(body.replace(/\s/g, ''));
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test('a page of nothing but tiny sections makes a bounded number of passages', () => {
  expect(cutPassages('# a\nb\n'.repeat(170_000)).length).toBeLessThan(4000);
});

test('an excerpt is verbatim, whole characters, and within its length', () => {
  const property = fc.property(bodies, fc.nat(300), (body, length) => {
    const excerpt = excerptOf(body, ['end'], length);
    expect(body.includes(excerpt) && excerpt.isWellFormed()).toBe(true);
    expect(excerpt.length).toBeLessThanOrEqual(length);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

function unitVector(dimensions, seed) {
  const values = Float32Array.from({ length: dimensions }, (_, n) => Math.sin(seed * (n + 1)));
  const length = Math.hypot(...values);
  return values.map((value) => value / length);
}

const dot = (a, b) => a.reduce((sum, value, n) => sum + value * b[n], 0);

test.each([5, 16, 384, 1000])('the SIMD kernel agrees with plain JS in %i dimensions', (size) => {
  const table = new VectorTable(size);
  const held = new Map();
  for (let seed = 1; seed <= 300; seed++) {
    const vector = unitVector(size, seed);
    held.set(table.add(quantize(vector)), vector);
    if (seed % 100 === 0) {
      table.release(seed / 100);
      held.delete(seed / 100);
      const query = unitVector(size, seed - 0.001);
      const cosines = table.compare(query);
      for (const [slot, original] of held) {
        const { scale, values } = quantize(original);
        expect(cosines.of(slot)).toBeCloseTo(dot(query, values) * scale, 3);
        expect(Math.abs(cosines.of(slot) - dot(query, original))).toBeLessThan(0.01);
      }
    }
  }
});
