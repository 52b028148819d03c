import { Readable } from 'node:stream';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { sortByFormat } from '../../../src/portability/import/detect.ts';
import { importPages } from '../../../src/portability/import/import-pages.ts';
import { startHoldall } from '../../support/holdall.js';
import { onEachDatabase } from '../../support/places.js';
import { EXPORTS, json, written } from './exports.js';

const NAMES = Object.keys(EXPORTS);
const FUZZ = { seed: 5, numRuns: 30 };

/** Files whose streams come in chunks of this size. */
function contentsOf(named, chunkBytes = 65_536) {
  const files = Object.entries(named).map(([name, content]) => {
    const bytes = Buffer.from(content);
    const chunks = Array.from({ length: Math.ceil(bytes.length / chunkBytes) }, (_, at) =>
      bytes.subarray(at * chunkBytes, (at + 1) * chunkBytes),
    );
    return { name, bytes: bytes.length, open: () => Readable.from(chunks) };
  });
  return sortByFormat({ files, passedOver: [] });
}

async function itemsOf(name, content, chunkBytes) {
  const contents = await contentsOf({ [name]: content }, chunkBytes);
  return Readable.from(contents.pages()).toArray();
}

/** The same value, but with whichever of its members `pick` counts to changed to `other`. */
function withOneChanged(value, pick, other) {
  const copy = structuredClone(value);
  const placesIn = (holder) =>
    typeof holder === 'object' && holder !== null
      ? Object.keys(holder).flatMap((key) => [[holder, key], ...placesIn(holder[key])])
      : [];
  const places = placesIn(copy);
  const [holder, key] = places[pick % places.length];
  holder[key] = other;
  return copy;
}

const SAVED_AS = {
  'a byte-order mark': (text) => `\uFEFF${text}`,
  CRLF: (text) => `${text.replaceAll('\n', '\r\n')}\r\n`,
  'UTF-16': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  'big-endian UTF-16': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
  'Windows-1252': (text) => Buffer.from(text, 'latin1'),
};

describe.each(NAMES)('%s', (name) => {
  test('reads alike however it was saved, and however its bytes arrive', async () => {
    const clean = await itemsOf(name, written(name));
    expect(clean.length).toBeGreaterThan(0);
    expect(await itemsOf(name, written(name), 1)).toEqual(clean);
    const asList = await itemsOf(name, json(EXPORTS[name]));
    expect(asList.map(({ body }) => body)).toEqual(clean.map(({ body }) => body));
    for (const [form, save] of Object.entries(SAVED_AS)) {
      expect(await itemsOf(name, save(written(name)), 7), form).toEqual(clean);
    }
  });

  test('with a member of any other value, gives storable pages or a named cause', async () => {
    const { asOwner } = await startHoldall();
    const odd = fc.constantFrom(null, '', '\uD800', '../..', 'x '.repeat(200), [[]], {}, -1, 1e21);
    const property = fc.asyncProperty(fc.nat(), fc.oneof(odd, fc.jsonValue()), async (pick, to) => {
      const file = written(name, withOneChanged(EXPORTS[name], pick, to));
      const contents = await contentsOf({ [name]: file });
      const { items } = await asOwner(importPages, { contents: () => contents, dry_run: true });
      for (const { message } of items.filter(({ outcome }) => outcome === 'invalid')) {
        expect(message).toMatch(/^(has|is) /);
      }
    });
    await fc.assert(property, FUZZ);
  });

  test('cut short anywhere, says so', async () => {
    const file = Buffer.from(written(name));
    const cuts = fc.integer({ min: 1, max: file.length - 1 });
    const property = fc.asyncProperty(cuts, async (cut) => {
      fc.pre(!name.endsWith('.jsonl') || !file.subarray(cut - 1, cut + 1).includes('\n'));
      const contents = await contentsOf({ [name]: file.subarray(0, cut) });
      const items = await Readable.from(contents.pages()).toArray();
      const said = [...contents.notes, ...items.map(({ message }) => message)];
      expect(said.join()).toMatch(/no known format|is cut short|is not valid JSON/);
    });
    await fc.assert(property, FUZZ);
  });
});

const everything = () => Object.fromEntries(NAMES.map((name) => [name, written(name)]));

onEachDatabase('importing every format', (database) => {
  test('stores the pages with their dates, and a second time changes nothing', async () => {
    const { asOwner, connect } = await startHoldall({ database });
    const contents = await contentsOf(everything());
    const run = () => asOwner(importPages, { contents: () => contents });
    const skipped = { skipped_erased: 4, skipped_expired: 1 };
    expect((await run()).counts).toEqual({ created: 24, ...skipped });
    expect((await run()).counts).toEqual({ skipped_duplicate: 24, ...skipped });

    const client = await connect();
    const { results } = await client.call('memory_search', { query: 'Zürich' });
    expect(results).toMatchObject([{ path: 'mem0/b', updated: '2025-04-01T00:00:00Z' }]);
  });
});
