import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { pathSchema } from '../../src/pcp/names.ts';
import { readCsv } from '../../src/portability/formats/documents/csv.ts';
import { readFrontmatter } from '../../src/portability/formats/markdown/loose-frontmatter.ts';
import { mapFrontmatter } from '../../src/portability/formats/markdown/mapping.ts';
import { splitText } from '../../src/portability/import/parts.ts';
import { pathFor } from '../../src/portability/import/paths.ts';
import { utcFrom } from '../../src/portability/import/times.ts';
import { Unreadable } from '../../src/portability/import/unreadable.ts';
import { startHoldall } from '../support/holdall.js';
import { docxOf, folderWith, importerFor, pdfOf, zipOf } from './samples.js';

const SEEDED = { seed: 5, numRuns: 300 };

async function start() {
  const importer = importerFor((await startHoldall()).asOwner);
  /** The imported pages, by the file that each came from. */
  async function pagesOf({ items }) {
    const stored = items.filter(({ path }) => path);
    const pages = stored.map(async ({ source, path }) => [source, await importer.page(path)]);
    return Object.fromEntries(await Promise.all(pages));
  }
  return { ...importer, pagesOf, read: async (files) => pagesOf(await importer.files(files)) };
}

it("turns a zipped vault's links into relations, whatever its notes are called", async () => {
  const { from, pagesOf } = await start();
  const zip = await zipOf({
    'Vault/.obsidian/notes.md': 'Settings',
    '__MACOSX/Vault/._index.md': 'Litter',
    'Vault/index.md': '[[café\u00a0list#Top|cafés]] [[Tokyo]] [[later]] ![[a.png]] `[[code]]`',
    'Vault/Places/Café list.md': 'Two',
    'Vault/Places/東京.md': '---\naliases: [Tokyo]\n---\nThree',
    'Vault/Index.md': 'Four',
  });
  const pages = await pagesOf(await from(join(folderWith({ 'v.zip': zip }), 'v.zip')));
  const [cafe, tokyo] = [pages['Places/Café list.md'], pages['Places/東京.md']];

  expect(Object.keys(pages)).toHaveLength(4);
  expect([cafe, tokyo].map(({ frontmatter }) => frontmatter.title)).toEqual(['Café list', '東京']);
  expect(pages['index.md'].path).toBe('index-imported-1');
  expect(pages['index.md'].frontmatter.relations).toEqual(
    [cafe.path, tokyo.path, 'later'].map((target) => ({ rel: 'holdall:links_to', target })),
  );
});

it("keeps basic-memory's permalinks and the types of its links", async () => {
  const { read } = await start();
  const note = (title, body) =>
    `---\ntitle: ${title}\ntype: note\npermalink: people/${title.toLowerCase()}\n---\n${body}`;
  const pages = await read({
    'Ada.md': note('Ada', '- works_with [[Bo]]'),
    'Bo.md': note('Bo', 'B'),
  });
  expect(pages['Ada.md']).toMatchObject({
    path: 'people/ada',
    frontmatter: {
      relations: [{ rel: 'x-bm:works_with', target: 'people/bo' }],
      x_import: { format: 'basic-memory', fields: { type: 'note' } },
    },
  });
});

it('B20: reads a note the same however it was saved', async () => {
  const text = '---\ntitle: Café – menu\ntags: [a, b]\nupdated: 2026-03-14\n---\nCrème: €4\n';
  const pages = await (await start()).read({
    'clean.md': text,
    'windows.md': `\uFEFF${text.replaceAll('\n', '\r\n')}`,
    'wide.md': Buffer.from(`\uFEFF${text}`, 'utf16le'),
    'ansi.md': Buffer.from(text.replace('–', '\x96').replace('€', '\x80'), 'latin1'),
    'loose.md': text.replace('tags: [a, b]', 'Tags:#a #b').replace('2026-03-14', '14 March 2026'),
  });
  expect(Object.keys(pages)).toHaveLength(5);
  for (const [name, page] of Object.entries(pages)) {
    expect(page, name).toMatchObject({
      body: 'Crème: €4\n',
      frontmatter: { title: 'Café – menu', tags: ['a', 'b'], updated: '2026-03-14T00:00:00Z' },
    });
  }
});

it('B20, B21: loses nothing of ordinary or invalid frontmatter', async () => {
  const pages = await (await start()).read({
    'typed.md': '---\ntitle: 1984\ncreated: 2026-03-01\ntags: [2026-03-01, true]\n---\nA',
    'broken.md': '---\ntitle: Plan: phase 2\nshelf: B4\n---\nB',
    'ruled.md': '---\nJust prose.\n---\nC',
  });
  expect(pages['typed.md'].frontmatter).toMatchObject({
    title: '1984',
    tags: ['2026-03-01', 'true'],
    source: { at: '2026-03-01' },
  });
  expect(pages['broken.md'].frontmatter).toMatchObject({
    title: 'Plan: phase 2',
    x_import: { fields: { shelf: 'B4' } },
  });
  expect(pages['ruled.md'].body).toBe('---\nJust prose.\n---\nC');
});

it('dates a note by the day that opens its name, unless it states one', async () => {
  const pages = await (await start()).read({
    'Daily/2025-11-04.md': 'Sleet.',
    '2025-11-12 Retro.md': 'Went well.',
    '2025-11-13.md': '---\ndate: 2025-01-02\n---\nStated.',
    '2025-02-30.md': 'No such day.',
    '2025-11-1400.md': 'A part number.',
  });
  const days = Object.entries(pages).map(([name, page]) => [name, page.frontmatter.source.at]);
  expect(Object.fromEntries(days.filter(([, day]) => day))).toEqual({
    'Daily/2025-11-04.md': '2025-11-04',
    '2025-11-12 Retro.md': '2025-11-12',
    '2025-11-13.md': '2025-01-02',
  });
  expect(days).toHaveLength(5);
});

it('reads a date that has one meaning, and refuses one that has two', () => {
  const spellings = [
    '2026-03-14 15:30',
    '3/14/2026 3:30 PM',
    '14.03.2026 16:30 +01:00',
    1773502200,
  ];
  for (const spelling of spellings) {
    expect(utcFrom(spelling, 'updated'), spelling).toBe('2026-03-14T15:30:00Z');
  }
  expect(() => utcFrom('01/02/2026', 'updated')).toThrow(/day or month first/);
  expect(() => utcFrom('2026-02-30', 'updated')).toThrow(/no known date in "updated"/);
});

it("takes each kind of document's text, keeps its original, and says why one has none", async () => {
  const { files, pagesOf, original } = await start();
  const good = {
    'a.pdf': pdfOf('Boiler service'),
    'b.docx': await docxOf('Boiler service'),
    'c.html': '<title>Home</title><script>run()</script><p>Boiler&#32;service',
    'd.txt': 'Boiler service\r\n',
  };
  const bad = { 'scan.pdf': pdfOf(''), 'cut.pdf': '%PDF-1.4', 'old.docx': 'Not a zip' };
  const report = await files({ ...good, ...bad });
  const pages = await pagesOf(report);

  for (const [name, content] of Object.entries(good)) {
    expect(pages[name].body, name).toBe('Boiler service\n');
    expect(await original(pages[name].path)).toEqual(Buffer.from(content));
  }
  const messageOf = (name) => report.items.find(({ source }) => source === name).message;
  expect(messageOf('scan.pdf')).toMatch(/no text.*scan/);
  expect(messageOf('cut.pdf')).toMatch(/damaged/);
  expect(messageOf('old.docx')).toMatch(/older Word format/);
});

it("labels a table's values, whatever its delimiter and whatever stands above it", () => {
  const rows = '- Item: Tea, green | Shop: Corner | Price: 4\n';
  for (const csv of [
    'Item,Shop,Price\n"Tea, green",Corner,4\n',
    'sep=;\nItem;Shop;Price\r\nTea, green;Corner;4\r\n;;\r\n',
    'Shopping\n\nItem\tShop\tPrice\nTea, green\tCorner\t4',
  ]) {
    expect(readCsv(Buffer.from(csv)).text).toContain(`Item | Shop | Price\n${rows}`);
  }
});

it('gives any name a valid path, and cuts any text without losing a character', () => {
  const text = fc.string({ unit: 'binary', maxLength: 300, size: 'max' });
  fc.assert(
    fc.property(text, fc.string(), (name, other) => {
      pathSchema.parse(pathFor(other, name));
      expect(pathFor(`${name} +`)).not.toBe(pathFor(`${name} ++`));
      const pieces = splitText(name, 16);
      expect(pieces.join('')).toBe(name);
      expect(pieces.filter((piece) => Buffer.byteLength(piece) > 16)).toEqual([]);
    }),
    SEEDED,
  );
});

it('reads any frontmatter, or names what is wrong with it', () => {
  const words =
    'title: |tags: |updated: |__proto__: |\n|- |  |[|]|{|"|&a |*a|? |1e999|2026-03-01|é|---';
  const block = fc.array(fc.constantFrom(...words.split('|')), { maxLength: 14, size: 'max' });
  fc.assert(
    fc.property(block, (parts) => {
      const { data, body } = readFrontmatter(`---\n${parts.join('')}\n---\nThe body`);
      expect(body).toMatch(/The body$/);
      try {
        mapFrontmatter(data);
      } catch (error) {
        expect(error).toBeInstanceOf(Unreadable);
      }
    }),
    SEEDED,
  );
});
