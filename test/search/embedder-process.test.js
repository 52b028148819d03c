// What the embedder does to the process around it, seen from outside that process.
import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { modelsFolder } from '../support/parts.js';
import { cosine, scratchFolder } from './embedder-support.js';

const require = createRequire(import.meta.url);
const SILENT = { stdout: '', stderr: '' };

/** Rejects unless the script ends by itself with status 0. */
function runScript(body, { flags = [], preload = '' } = {}) {
  const entry = pathToFileURL(require.resolve('#dist/search/embedder/create-embedder.js'));
  const script = `
    import { setTimeout } from 'node:timers/promises';
    import { createEmbedder } from '${entry}';
    const embedder = createEmbedder(${JSON.stringify({ modelsFolder })});
    ${body}`;
  const preloadFile = join(scratchFolder(), 'preload.cjs');
  writeFileSync(preloadFile, `if (!require('node:worker_threads').isMainThread) { ${preload} }`);
  return promisify(execFile)(process.execPath, [...flags, '--input-type=module', '-e', script], {
    env: { ...process.env, NODE_OPTIONS: `--require ${JSON.stringify(preloadFile)}` },
    timeout: 60_000,
  });
}

function hasNativeRuntime() {
  try {
    return Boolean(require.resolve('onnxruntime-node'));
  } catch {
    return false;
  }
}

describe.skipIf(!modelsFolder)('the process', () => {
  test('B29: starts no worker before a text needs one', async () => {
    const output = await runScript(`
      process.on('worker', () => console.log('started'));
      await embedder.download();
      console.log(embedder.state().kind);`);
    expect(output.stdout).toBe('available\n');
  });

  test("A29, B29: prints none of the worker's output, and ends without close()", async () => {
    const output = await runScript(`await embedder.embedQuery('key');`, {
      preload: `console.log('noise'); console.error('noise');`,
    });
    expect(output).toEqual(SILENT);
  });

  describe.each(['process.exit(0)', 'await embedder.close()'])('survives %s', (ending) => {
    test.each([
      ['loading', 'await setTimeout(300);'],
      ['running', `await embedder.embedQuery('key'); await setTimeout(50);`],
    ])('while the model is %s', async (_, wait) => {
      const output = await runScript(`
        embedder.embedPassages(Array(500).fill('word '.repeat(250))).catch(() => {});
        ${wait}
        ${ending};`);
      expect(output).toEqual(SILENT);
    });
  });

  test('B27: falls back to WebAssembly, offline, with nearly the same vectors', async () => {
    const texts = ['spare key', 'Đà Lạt ☕ 東京', 'Runs on Mondays, swims on Fridays. '.repeat(40)];
    const body = `
      const vectors = await embedder.embedPassages(${JSON.stringify(texts)});
      const native = process.report.getReport().sharedObjects.some((o) => /onnxruntime/.test(o));
      console.log(JSON.stringify({ native, vectors: vectors.map((vector) => [...vector]) }));`;
    const embed = async (flags) => {
      const preload = `globalThis.fetch = () => Promise.reject(new Error('offline'));`;
      return JSON.parse((await runScript(body, { flags, preload })).stdout);
    };
    const preferred = await embed([]);
    const fallback = await embed(['--no-addons']);

    expect([preferred.native, fallback.native]).toEqual([hasNativeRuntime(), false]);
    for (const index of texts.keys()) {
      expect(cosine(preferred.vectors[index], fallback.vectors[index])).toBeGreaterThan(0.99);
    }
  });
});
