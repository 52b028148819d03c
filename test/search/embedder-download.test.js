import { readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { sha256Of } from '../../src/keys/sha256.ts';
import { downloadFile } from '../../src/search/embedder/download.ts';
import { LocalEmbedder } from '../../src/search/embedder/local-embedder.ts';
import { DEFAULT_MODEL } from '../../src/search/embedder/models.ts';
import { listenOnLoopback } from '../support/loopback.js';
import { modelsFolder } from '../support/parts.js';
import { copyModel, openEmbedder, scratchFolder } from './embedder-support.js';

const CONTENT = 'the bytes of a model';
const serveWhole = (response) => response.end(CONTENT);
const serveStart = (response) => response.write(CONTENT.slice(0, 5));

afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

async function startHub(answer) {
  const hub = { answer, requests: [] };
  const { origin } = await listenOnLoopback((request, response) => {
    hub.requests.push(request.url);
    hub.answer(response, request.url);
  });
  vi.stubEnv('HF_ENDPOINT', `${origin}/`);
  return hub;
}

function smallFile(folder, source) {
  return { path: join(folder, source), source, bytes: CONTENT.length, sha256: sha256Of(CONTENT) };
}

function smallModel(folder) {
  return new LocalEmbedder({
    tokenizer: smallFile(folder, 'tokenizer'),
    weights: smallFile(folder, 'weights'),
  });
}

test('downloads once, with progress, and another process notices', async () => {
  const hub = await startHub(serveWhole);
  const folder = scratchFolder();
  const [embedder, other] = [smallModel(folder), smallModel(folder)];
  expect(other.state()).toEqual({ kind: 'absent' });

  const onProgress = vi.fn();
  const downloads = [embedder.download(), embedder.download(onProgress)];
  expect(embedder.state()).toEqual({ kind: 'downloading', received: 0, total: 40 });
  await Promise.all(downloads);
  await other.download();

  expect(onProgress).toHaveBeenLastCalledWith({ received: 40, total: 40 });
  expect(hub.requests).toEqual(['/tokenizer', '/weights']);
  expect(other.state()).toEqual({ kind: 'available' });
});

test('racing downloads leave whole files, and clear up only after dead ones', async () => {
  await startHub(serveWhole);
  const folder = scratchFolder();
  writeFileSync(join(folder, 'live.partial'), '');
  writeFileSync(join(folder, 'dead.partial'), '');
  utimesSync(join(folder, 'dead.partial'), 0, 0);

  const embedders = [1, 2, 3, 4].map(() => smallModel(folder));
  await Promise.all(embedders.map((embedder) => embedder.download()));

  expect(embedders.map((embedder) => embedder.state().kind)).toEqual(Array(4).fill('available'));
  expect(readdirSync(folder).sort()).toEqual(['live.partial', 'tokenizer', 'weights']);
  expect(readFileSync(join(folder, 'weights'), 'utf8')).toBe(CONTENT);
});

test.each([
  ['a refusal', (response) => response.writeHead(403).end(), /answered 403/],
  ['other bytes', (response) => response.end(CONTENT.toUpperCase()), /SHA-256/],
  ['a body without end', (response) => response.write(CONTENT.repeat(2)), /SHA-256/],
  ['a cut connection', (response) => response.destroy(), /other side closed|ECONNRESET/],
])('%s keeps nothing, and is retried after a pause', async (_, answer, reason) => {
  const hub = await startHub(answer);
  const folder = scratchFolder();
  const embedder = smallModel(folder);
  await embedder.download();
  expect(embedder.state()).toEqual({ kind: 'failed', reason: expect.stringMatching(reason) });
  expect(readdirSync(folder)).toEqual([]);

  hub.answer = serveWhole;
  await embedder.download();
  expect(hub.requests).toHaveLength(1);

  vi.setSystemTime(Date.now() + 61_000);
  await embedder.download();
  expect(embedder.state()).toEqual({ kind: 'available' });
});

test('a stalled download times out', async () => {
  await startHub(serveStart);
  const folder = scratchFolder();
  const options = { signal: new AbortController().signal, onBytes() {}, stallMs: 200 };
  await expect(downloadFile(smallFile(folder, 'weights'), options)).rejects.toThrow(/sent nothing/);
  expect(readdirSync(folder)).toEqual([]);
});

test('B29: closing ends a download', async () => {
  await startHub(serveStart);
  const folder = scratchFolder();
  const embedder = smallModel(folder);
  await new Promise((resolve) => embedder.download(resolve));
  await embedder.close();
  expect(embedder.state().reason).toMatch(/embedder is closed/);
  expect(readdirSync(folder)).toEqual([]);
});

test.skipIf(!modelsFolder)('a damaged file is explained, then fetched again', async () => {
  const original = join(modelsFolder, DEFAULT_MODEL, 'onnx', 'model_quantized.onnx');
  const hub = await startHub((response) => response.end(readFileSync(original)));
  const cache = scratchFolder();
  const weights = join(copyModel(join(cache, DEFAULT_MODEL)), 'onnx', 'model_quantized.onnx');
  writeFileSync(weights, readFileSync(weights).fill(0, 9_000_000, 9_000_100));

  const embedder = openEmbedder({ modelsFolder: cache });
  await expect(embedder.embedQuery('key')).rejects.toThrow(/model_quantized.onnx was damaged/);
  expect(embedder.state()).toEqual({ kind: 'failed', reason: expect.stringMatching(/damaged/) });

  await embedder.download();
  expect(hub.requests).toEqual([
    '/Xenova/all-MiniLM-L6-v2/resolve/751bff37182d3f1213fa05d7196b954e230abad9/onnx/model_quantized.onnx',
  ]);
  expect(await embedder.embedQuery('key')).toHaveLength(384);
});
