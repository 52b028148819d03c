import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { createEmbedder } from '../../src/search/embedder/create-embedder.ts';
import { DEFAULT_MODEL } from '../../src/search/embedder/models.ts';
import { modelsFolder } from '../support/parts.js';

export const cosine = (a, b) => a.reduce((sum, value, index) => sum + value * b[index], 0);

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'holdall-embedder-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Closed when the test ends. */
export function openEmbedder(options) {
  const embedder = createEmbedder({ choice: undefined, modelsFolder, ...options });
  onTestFinished(() => embedder.close());
  return embedder;
}

export function copyModel(target) {
  cpSync(join(modelsFolder, DEFAULT_MODEL), target, { recursive: true });
  return target;
}
