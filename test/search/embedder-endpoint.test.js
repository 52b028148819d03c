import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { stdioEntry } from '../../src/cli/stdio-entry.ts';
import { sweepContexts } from '../../src/host/retention.ts';
import { readSettings } from '../../src/host/settings.ts';
import { DAY, MINUTE } from '../../src/pcp/time.ts';
import { askModel } from '../../src/remote/ask-model.ts';
import { memoryStatus } from '../../src/search/memory-status.ts';
import { convert } from '../support/custody.js';
import { startHoldall } from '../support/holdall.js';
import { startModelServer, withStatus } from '../support/model-server.js';
import { modelsFolder } from '../support/parts.js';
import { onEachDatabase } from '../support/places.js';
import { queryDirectly } from '../support/stored-data.js';
import { openEmbedder } from './embedder-support.js';
import { connect, pathsOf } from './search-support.js';

const PET = 'My tortoise hides from thunderstorms.';
const BY_MEANING = 'which animal gets scared in bad weather';

const settingsFor = ({ url }) => ({
  HOLDALL_EMBEDDER: 'minilm',
  HOLDALL_EMBEDDER_URL: url,
  HOLDALL_EMBEDDER_DIMENSIONS: '384',
  HOLDALL_EMBEDDER_KEY: 'sk-secret',
  HOLDALL_LOG: 'silent',
});

/** Answers with the real local model's vectors, unscaled and last first, as a server may. */
function realVectors() {
  const embedder = openEmbedder();
  return async ({ input }) => {
    const vectors = await embedder.embedPassages(input);
    const data = vectors.map((vector, index) => ({
      index,
      embedding: [...vector].map((n) => n * 7),
    }));
    return { data: data.reverse() };
  };
}

async function holdallWith(server, options) {
  const holdall = await startHoldall({ settings: settingsFor(server), ...options });
  return { ...holdall, ...(await connect(holdall)) };
}

describe.skipIf(!modelsFolder)('with the model behind an endpoint', () => {
  test('search finds by meaning, also in a text that is too long for the server', async () => {
    const answer = realVectors();
    const server = await startModelServer((body, response) =>
      (body.input.some((text) => text.length > 300) ? withStatus(500) : answer)(body, response),
    );
    const { write, search, asOwner } = await holdallWith(server);
    await write('tax', 'The accountant needs all receipts by April.');
    await write('pet', PET);
    await write('long', 'We release with blue-green deployment on Kubernetes. '.repeat(15));

    const result = await search(BY_MEANING);
    expect([pathsOf(result)[0], result.mode]).toEqual(['pet', 'hybrid']);
    expect(pathsOf(await search('shipping software to a cluster'))[0]).toBe('long');
    expect((await asOwner(memoryStatus)).pending_embeddings).toBe(0);
    expect(server.requests[0]).toMatchObject({
      path: '/v1/embeddings',
      authorization: 'Bearer sk-secret',
      body: { model: 'minilm' },
    });
  });

  test('a failing endpoint is left alone for a while, and then used again', async () => {
    let answer = withStatus(503);
    const server = await startModelServer((...request) => answer(...request));
    const { write, search, clock } = await holdallWith(server);
    await search('tortoise');
    answer = realVectors();
    await write('pet', PET);
    expect([(await search('tortoise')).mode, server.requests.length]).toEqual(['keywords', 1]);
    clock.advance(MINUTE);
    expect(pathsOf(await search(BY_MEANING))).toEqual(['pet']);
  });

  onEachDatabase('a switch of model', (database) => {
    test('keeps the vectors of both while both run, and drops the unused in the end', async () => {
      const settings = { HOLDALL_EMBEDDER: '', HOLDALL_MODELS: modelsFolder };
      const before = await startHoldall({ database, settings });
      await (await connect(before)).write('pet', PET);
      await before.host.search.drain();
      const after = await holdallWith(await startModelServer(realVectors()), {
        place: before.place,
      });
      const { place } = before;
      const keywordsOnly = await startHoldall({ place, settings: { HOLDALL_EMBEDDER: 'none' } });
      expect(await after.find(BY_MEANING)).toEqual(['pet']);

      async function modelsAfter(days, ...running) {
        for (const { clock } of [before, after, keywordsOnly]) {
          clock.advance(days * DAY);
        }
        for (const { host } of running) {
          await sweepContexts(host);
        }
        const rows = await queryDirectly(place, 'SELECT DISTINCT model FROM index_vectors');
        return rows.map(({ model }) => model).sort();
      }
      const [old, current] = [before, after].map(({ host }) => host.embedder.model.id);
      expect(await modelsAfter(20, after, before)).toEqual([old, current].sort());
      expect(await modelsAfter(20, after)).toEqual([old, current].sort());
      expect(await modelsAfter(40, keywordsOnly)).toEqual([old, current].sort());
      expect(await modelsAfter(0, after)).toEqual([current]);
    });
  });
});

test.each([
  ['check its key', withStatus(401)],
  ['ends in /v1', withStatus(404)],
  ['status 500', withStatus(500)],
  ['status 307', withStatus(307, { location: '/elsewhere' })],
  ["not in OpenAI's format", () => 'the tortoise'],
  ['gave 0 vectors', () => ({ data: [] })],
  ['an empty vector', () => ({ data: [{ embedding: [0, 0] }] })],
  ['DIMENSIONS to 3', () => ({ data: [{ embedding: [1, 2, 3] }] })],
  ['ECONNREFUSED', undefined],
])('search goes on by keyword, and says "%s"', async (cause, answer) => {
  const server = await startModelServer(answer);
  if (!answer) {
    server.stop();
  }
  const { write, search } = await holdallWith(server);
  await search('anything');
  await write('pet', PET);
  const result = await search('tortoise');
  expect([pathsOf(result), result.mode]).toEqual([['pet'], 'keywords']);
  expect(result.notes.join()).toContain(cause);
  expect(result.notes.join()).not.toMatch(/tortoise|sk-secret/);
  expect(server.requests.map(({ path }) => path)).not.toContain('/elsewhere');
});

test('an endpoint that stops in the middle of its answer runs out of time', async () => {
  const { url } = await startModelServer((_body, response) => response.write('{'));
  const request = { path: 'embeddings', body: {}, answer: z.unknown(), milliseconds: 100 };
  await expect(askModel({ url, model: 'm', isPrivate: true }, request)).rejects.toThrow(
    'gave no answer in 0.1 seconds',
  );
});

test('nothing of a context with its own keys is sent', async () => {
  const server = await startModelServer(withStatus(503));
  const holdall = await startHoldall({ settings: settingsFor(server) });
  await holdall.asOwner(memoryStatus);
  await convert(holdall);
  const { write, search } = await connect(holdall);
  await write('pet', PET);
  const result = await search('tortoise');
  await holdall.host.search.drain();
  expect([pathsOf(result), server.requests]).toEqual([['pet'], []]);
  expect(result.notes.join()).toContain('not sent');
});

test.each([
  ['HOLDALL_EMBEDDER_URL', 'localhost:11434'],
  ['HOLDALL_EMBEDDER_URL', 'https://me:secret@models.example/v1'],
  ['HOLDALL_EMBEDDER', ''],
  ['HOLDALL_EMBEDDER_DIMENSIONS', ''],
  ['HOLDALL_EMBEDDER_DIMENSIONS', '1.5'],
  ['HOLDALL_EMBEDDER_KEY', 'two secrets'],
])('%s="%s" is refused by name', (name, value) => {
  const read = () =>
    readSettings({ ...settingsFor({ url: 'https://models.example/v1' }), [name]: value });
  expect(read).toThrow(new RegExp(`${name} `));
  expect(read).not.toThrow('secret');
});

test("an assistant's entry gets the endpoint, but not its key", () => {
  const environment = settingsFor({ url: 'https://models.example/v1' });
  const { env } = stdioEntry(readSettings(environment), 'cursor');
  expect(env).toMatchObject({
    HOLDALL_EMBEDDER_URL: environment.HOLDALL_EMBEDDER_URL,
    HOLDALL_EMBEDDER_DIMENSIONS: '384',
  });
  expect(JSON.stringify(env)).not.toContain('sk-secret');
});
