import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Tokenizer } from '@huggingface/tokenizers';
import { describe, expect, test } from 'vitest';
import { SetupError } from '../../src/pcp/errors.ts';
import { DEFAULT_MODEL } from '../../src/search/embedder/models.ts';
import { tokenWindows } from '../../src/search/embedder/token-windows.ts';
import { modelsFolder } from '../support/parts.js';
import { copyModel, cosine, openEmbedder, scratchFolder } from './embedder-support.js';

const KEY = 'The spare key is under the blue flowerpot.';
const ALLERGY = 'Allergic to peanuts and shellfish.';
const FILLER = 'The committee reviewed the quarterly budget figures. ';

function ownFolder(files) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) {
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

describe('choosing a model', () => {
  const files = { 'config.json': '{"hidden_size":16}', 'tokenizer.json': '{}', 'a.onnx': 'one' };
  const open = (choice) => openEmbedder({ choice, modelsFolder: scratchFolder() });

  test.each([
    ['none', 'off', /is off/],
    [undefined, 'absent', /not downloaded/],
  ])('B14: choice %s without a model is %s and gives no vector', async (choice, kind, message) => {
    const embedder = open(choice);
    expect(embedder.state()).toEqual({ kind });
    await expect(embedder.embedQuery(KEY)).rejects.toThrow(message);
    await expect(embedder.embedPassages([KEY])).rejects.toThrow(message);
  });

  test.each(['gpt-5', 'constructor'])('the unknown choice %s is told what is allowed', (choice) => {
    expect(() => open(choice)).toThrow(SetupError);
    expect(() => open(choice)).toThrow(/all-MiniLM-L6-v2, .*to none .* folder/);
  });

  test.each(Object.keys(files))('a folder without %s says what it lacks', (lacking) => {
    const { [lacking]: _, ...rest } = files;
    expect(() => open(ownFolder(rest))).toThrow(lacking.replace(/^a/, ''));
  });

  test("B14: a folder's id follows its content, not its place", () => {
    const id = (changes) => open(ownFolder({ ...files, ...changes })).model.id;
    expect(id({})).toBe(id({}));
    expect(id({ 'a.onnx': 'two' })).not.toBe(id({}));
    expect(id({ 'tokenizer.json': '[]' })).not.toBe(id({}));
  });

  test('B27: a model that cannot load fails with a reason', async () => {
    const embedder = open(ownFolder(files));
    await expect(embedder.embedQuery(KEY)).rejects.toThrow(/cannot load/);
    expect(embedder.state()).toEqual({ kind: 'failed', reason: expect.stringMatching(/load: ./) });
  });
});

describe.skipIf(!modelsFolder)('the real model', () => {
  test('finds a note by meaning, above the noise floor', async () => {
    const embedder = openEmbedder();
    const query = await embedder.embedQuery('what food should I avoid');
    const [key, allergy] = await embedder.embedPassages([KEY, ALLERGY]);
    expect(cosine(query, allergy)).toBeGreaterThan(embedder.model.noiseFloor);
    expect(cosine(query, key)).toBeLessThan(embedder.model.noiseFloor);
  });

  test('gives any text a vector of unit length', async () => {
    const embedder = openEmbedder();
    const texts = ['', ' \n', 'Đà Lạt ☕ 東京', '\ud800\0', '[SEP] [CLS]', 'x'.repeat(900)];
    for (const vector of await embedder.embedPassages(texts)) {
      expect(vector).toHaveLength(embedder.model.dimensions);
      expect(cosine(vector, vector)).toBeCloseTo(1, 5);
    }
  });

  test('a vector is the same to the bit, whatever is embedded with it', async () => {
    const [alone] = await openEmbedder().embedPassages([KEY]);
    const [, among] = await openEmbedder().embedPassages([FILLER.repeat(9), KEY, '!!!']);
    expect(among).toEqual(alone);
  });

  test('B13: windows hold every token once, and none is too long', () => {
    const vocabulary = readFileSync(join(modelsFolder, DEFAULT_MODEL, 'tokenizer.json'), 'utf8');
    const tokenizer = new Tokenizer(JSON.parse(vocabulary), {});
    const counts = [0, 254, 255, 508, 509, 900].map((length) => {
      const text = '東京大学'.repeat(225).slice(0, length);
      const { ids } = tokenizer.encode(text);
      const windows = tokenWindows(tokenizer, text, 256);
      expect(ids).toHaveLength(length + 2);
      expect(windows.flatMap((window) => window.slice(1, -1))).toEqual(ids.slice(1, -1));
      for (const window of windows) {
        expect(window.length).toBeLessThanOrEqual(256);
        expect([window[0], window.at(-1)]).toEqual([ids[0], ids.at(-1)]);
      }
      return windows.length;
    });
    expect(counts).toEqual([1, 1, 2, 2, 3, 4]);
  });

  test("B13: words beyond the model's window still count", async () => {
    const embedder = openEmbedder();
    const query = await embedder.embedQuery('where is the spare key');
    const start = FILLER.repeat(70);
    const [key, allergy] = await embedder.embedPassages([start + KEY, start + ALLERGY]);
    expect(cosine(query, key)).toBeGreaterThan(cosine(query, allergy) + 0.02);
  });

  test('a query goes ahead of waiting passages', async () => {
    const embedder = openEmbedder();
    const order = [];
    await Promise.all([
      ...[1, 2, 3].map((n) => embedder.embedPassages([KEY]).then(() => order.push(n))),
      embedder.embedQuery(KEY).then(() => order.push('query')),
    ]);
    expect(order).toEqual([1, 'query', 2, 3]);
  });

  test('a query goes between the windows of a long passage, and changes no bit of it', async () => {
    const embedder = openEmbedder();
    const long = `${KEY} `.repeat(200);
    const alone = [await embedder.embedQuery(ALLERGY), await embedder.embedPassages([long])];
    const inOrder = [];
    await Promise.all(
      [embedder.embedPassages([long]), embedder.embedQuery(ALLERGY)].map(async (embedding) =>
        inOrder.push(await embedding),
      ),
    );
    expect(inOrder).toEqual(alone);
  });

  test('a worker that dies rejects its calls, and the next call starts another', async () => {
    const embedder = openEmbedder();
    process.once('worker', (worker) => worker.terminate());
    await expect(embedder.embedPassages([KEY, ALLERGY])).rejects.toThrow(/stopped unexpectedly/);
    expect(await embedder.embedQuery(KEY)).toHaveLength(384);
  });

  test('closing rejects unfinished calls and later ones', async () => {
    const embedder = openEmbedder();
    const unfinished = expect(embedder.embedPassages([KEY, ALLERGY])).rejects.toThrow(/closed/);
    await embedder.close();
    await unfinished;
    await expect(embedder.embedQuery(KEY)).rejects.toThrow(/closed/);
  });

  test("B14: a user's folder runs, pooled as it asks, and is not swapped midway", async () => {
    const choice = copyModel(ownFolder({ 'config.json': '{"hidden_size":384}' }));
    const mean = openEmbedder({ choice });
    const vector = await mean.embedQuery(KEY);
    expect(mean.model.id).toBe(openEmbedder().model.id);
    expect(vector).toEqual(await openEmbedder().embedQuery(KEY));

    mkdirSync(join(choice, '1_Pooling'));
    writeFileSync(join(choice, '1_Pooling', 'config.json'), '{"pooling_mode_cls_token":true}');
    const cls = openEmbedder({ choice });
    expect(cls.model.id).not.toBe(mean.model.id);
    expect(await cls.embedQuery(KEY)).not.toEqual(vector);

    const swapped = openEmbedder({ choice });
    appendFileSync(join(choice, 'tokenizer.json'), ' ');
    await expect(swapped.embedQuery(KEY)).rejects.toThrow(/tokenizer.json has changed/);
  });
});
