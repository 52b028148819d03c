import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { folderWith } from '../samples.js';
import { json, jsonLines, written } from './exports.js';
import { read, readPath } from './reading.js';

const readExport = (name) => read({ [name]: written(name) });
const MARCH_FIRST = '2025-03-01T10:00:00Z';

test("the memory server's entities become pages, with their relations", async () => {
  const { pages, passed } = await read({ 'memory.json': `${written('memory.jsonl')}\n{"a":1}` });
  const [cafe, mill, driver] = Object.values(pages);
  expect(cafe.body).toBe('- Opens at 7\n- Tiny\n\n- Café Nord buys from Mill');
  expect(cafe.frontmatter).toMatchObject({
    title: 'Café Nord',
    tags: ['shop'],
    relations: [{ rel: 'holdall:buys_from', target: mill.path }],
  });
  expect(driver.frontmatter.relations).toEqual([{ rel: 'about', target: mill.path }]);
  expect(passed).toEqual([expect.stringContaining('line 5 is neither an entity')]);
});

test('relations and values that outgrow the frontmatter stay in the text', async () => {
  const relations = Array.from({ length: 400 }, (_, at) => ({
    ...{ type: 'relation', from: 'Hub', to: `n${at}` },
    relationType: at === 399 ? 'refines' : 'knows',
  }));
  const { pages } = await read({
    'memory.jsonl': jsonLines(...relations),
    'list.json': json([{ id: 'a', memory: 'Short', metadata: { long: 'x'.repeat(20_000) } }]),
  });
  expect(pages['entities/Hub'].body).toContain('Hub knows n398');
  expect(pages['entities/Hub'].note).toMatch(/400 relations, of which \d+ fit/);
  expect(pages['entities/Hub'].frontmatter.relations[0].rel).toBe('refines');
  expect(pages['mem0/a'].body).toContain('x'.repeat(20_000));
  expect(pages['mem0/a'].fields).toBeUndefined();
});

test("mem0's list is mapped as PCP describes", async () => {
  const { pages } = await readExport('mem0.json');
  expect(pages['mem0/a'].frontmatter).toMatchObject({
    lifecycle: 'archived',
    updated: MARCH_FIRST,
  });
  expect(pages['mem0/a'].fields).not.toHaveProperty('hash');
  expect(pages['mem0/b']).toMatchObject({
    body: 'Lives in Zürich',
    fields: { metadata: { mood: 'glad' } },
    frontmatter: {
      updated: '2025-04-01T00:00:00Z',
      expires: '2999-01-01T00:00:00Z',
      tags: ['places'],
      source: { at: MARCH_FIRST, session: 'r1' },
      relations: [{ rel: 'supersedes', target: 'mem0/a' }],
    },
  });
});

test("the mem0 plugin's file gives a page for each block, whatever rules a text holds", async () => {
  const block = (id, at, text) =>
    `---\nid: ${id}\ncreated_at: ${at}\ntype: decision\nconfidence: \nbranch: ""\ncategories: a, b\n---\n${text}\n\n`;
  const file =
    block('a', MARCH_FIRST, 'One\n---\nTwo') + block('x', '?', 'X') + block('b', '', 'B');
  const { pages, passed } = await read({ 'saved.MD': `\uFEFF${file.replaceAll('\n', '\r\n')}` });
  expect(Object.values(pages).map(({ body }) => body)).toEqual(['One\n---\nTwo', 'B']);
  expect(pages['mem0/a'].frontmatter).toMatchObject({ tags: ['a', 'b'], updated: MARCH_FIRST });
  expect(pages['mem0/a'].fields).toEqual({ type: 'decision' });
  expect(passed).toEqual([expect.stringContaining('memory 2 has no known date')]);
});

test("OpenMemory's states carry over, and its second copy is read only when alone", async () => {
  const line = { id: 'a', content: 'Copy', state: 'active', app: 'editor', categories: ['food'] };
  const copy = { 'memories.jsonl.gz': gzipSync(jsonLines(line)) };
  const { pages, passed, notes } = await read({ 'memories.json': written('backup.json'), ...copy });
  expect(Object.values(pages)).toMatchObject([
    { fields: { app: 'editor' }, frontmatter: { tags: ['food'], updated: MARCH_FIRST } },
    { frontmatter: { lifecycle: 'archived' } },
    { frontmatter: { sensitivity: 'sensitive' } },
  ]);
  expect([...notes, ...passed]).toEqual([expect.stringMatching(/^skipped_erased/)]);

  const alone = await readPath(join(folderWith(copy), 'memories.jsonl.gz'));
  expect(alone.pages['openmemory/a'].frontmatter.tags).toEqual(['food']);
});

test("supermemory's versions are linked, and a forgotten memory leaves none", async () => {
  const { pages, passed } = await readExport('supermemory.json');
  expect(pages).toMatchObject({
    'supermemory/doc': { body: 'Café and cake.', frontmatter: { title: 'Menu', tags: ['shop'] } },
    'supermemory/a1/v1': { body: 'Sells tea', frontmatter: { lifecycle: 'archived' } },
    'supermemory/a1': {
      frontmatter: { relations: [{ rel: 'supersedes', target: 'supermemory/a1/v1' }] },
    },
    'supermemory/b': { frontmatter: { lifecycle: 'validated', derived_from: ['supermemory/a1'] } },
  });
  expect(JSON.stringify(pages)).not.toContain('Owes');
  expect(passed).toHaveLength(2);
});

test('a supermemory document without its content says so', async () => {
  const document = { id: 'd', customId: null, summary: 'In short', createdAt: MARCH_FIRST };
  const { pages } = await read({ 'page-1.json': json({ memories: [document], pagination: {} }) });
  expect(pages['supermemory/d'].body).toBe('In short');
  expect(pages['supermemory/d'].note).toMatch(/only its summary/);
});

test("Genesys's edges take PCP's types where it has them", async () => {
  const { pages, passed } = await readExport('genesys.json');
  expect(pages['genesys/n1'].frontmatter).toMatchObject({
    updated: MARCH_FIRST,
    importance: 1,
    derived_from: ['genesys/n2'],
    relations: [
      { rel: 'supersedes', target: 'genesys/n2', confidence: 0.5 },
      { rel: 'holdall:caused_by', target: 'genesys/n2', confidence: 0.5 },
    ],
  });
  expect(pages['genesys/n2']).toMatchObject({ body: 'Was a baker' });
  expect(JSON.stringify(pages)).not.toContain('0.123');
  expect(passed).toEqual([expect.stringMatching(/^skipped_erased/)]);
});

test('JSON of another shape is no export, whatever its name', async () => {
  const files = { 'conversations.json': json([{ id: 1, text: 'a' }]), 'memory.jsonl': '{"a":1}' };
  await expect(read(files)).rejects.toThrow(/nothing to import/);
});
