import { statSync } from 'node:fs';
import { join } from 'node:path';
import { sha256Of } from '../../keys/sha256.ts';
import type { ModelInfo } from './embedder.ts';

export interface ModelFile {
  path: string;
  bytes: number;
  sha256: string;
  /** Its path on the model hub. A file of the user's own has none, and is never changed. */
  source?: string;
}

/** Everything that decides which vector a text gets. */
export interface Recipe {
  tokenizer: ModelFile;
  weights: ModelFile;
  /** The most tokens that the model reads at once, its own markers included. */
  windowTokens: number;
  pooling: 'mean' | 'cls';
}

export interface Model extends Recipe {
  info: ModelInfo;
}

interface HubModel extends Recipe {
  repository: string;
  commit: string;
  dimensions: number;
  noiseFloor: number;
}

export const DEFAULT_MODEL = 'all-MiniLM-L6-v2';

/** The commit keeps the files there, and the hashes prove that they are the same. */
const HUB_MODELS: Record<string, HubModel> = {
  [DEFAULT_MODEL]: {
    repository: 'Xenova/all-MiniLM-L6-v2',
    commit: '751bff37182d3f1213fa05d7196b954e230abad9',
    tokenizer: {
      path: 'tokenizer.json',
      bytes: 711_661,
      sha256: 'da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0',
    },
    weights: {
      path: 'onnx/model_quantized.onnx',
      bytes: 22_972_370,
      sha256: 'afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1',
    },
    windowTokens: 256,
    pooling: 'mean',
    dimensions: 384,
    // Terse queries can score as little as 0.17 against the note that answers them.
    noiseFloor: 0.15,
  },
  'paraphrase-multilingual-MiniLM-L12-v2': {
    repository: 'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2',
    commit: 'e8f8c211226b894fcb81acc59f3b34ba3efd5f42',
    tokenizer: {
      path: 'tokenizer.json',
      bytes: 9_081_518,
      sha256: '2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8',
    },
    // Despite its name, plain ONNX: unsigned 8-bit weights, which any processor runs.
    weights: {
      path: 'onnx/model_quint8_avx2.onnx',
      bytes: 118_453_870,
      sha256: '98a01d88b7de996cdea58c32ca71208c09968d143798814b2ea09d3439dc334f',
    },
    windowTokens: 128,
    pooling: 'mean',
    dimensions: 384,
    noiseFloor: 0.15,
  },
};

export const HUB_MODEL_NAMES = Object.keys(HUB_MODELS);

/** A model that Holdall can download, with its files placed in the cache. */
export function hubModel(name: string, modelsFolder: string): Model | undefined {
  const model = Object.hasOwn(HUB_MODELS, name) ? HUB_MODELS[name] : undefined;
  if (!model) {
    return undefined;
  }
  const { repository, commit, dimensions, noiseFloor, ...recipe } = model;
  const cached = (file: ModelFile): ModelFile => ({
    ...file,
    path: join(modelsFolder, name, file.path),
    source: `${repository}/resolve/${commit}/${file.path}`,
  });
  return {
    ...recipe,
    tokenizer: cached(recipe.tokenizer),
    weights: cached(recipe.weights),
    info: { name, id: recipeId(recipe), dimensions, noiseFloor },
  };
}

/** Raise this with any change to how encoder.ts cuts windows or pools them. */
const ENCODING_VERSION = 1;

export function recipeId({ tokenizer, weights, windowTokens, pooling }: Recipe): string {
  const parts = [ENCODING_VERSION, tokenizer.sha256, weights.sha256, windowTokens, pooling];
  return sha256Of(parts.join(' ')).slice(0, 16);
}

/** Goes by size, which is cheap. Hashes are checked on download and at every load. */
export function missingFiles({ tokenizer, weights }: Recipe): ModelFile[] {
  return [tokenizer, weights].filter((file) => fileSize(file.path) !== file.bytes);
}

/** Undefined where no file can be seen. */
export function fileSize(path: string): number | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() ? stats.size : undefined;
  } catch {
    return undefined;
  }
}
