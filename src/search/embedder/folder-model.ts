import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { sha256Of } from '../../keys/sha256.ts';
import { SetupError } from '../../pcp/errors.ts';
import { NO_NOISE_FLOOR } from './embedder.ts';
import { fileSize, type Model, type ModelFile, type Recipe, recipeId } from './models.ts';

const Size = z.number().int().min(8);
const Config = z.object({ hidden_size: Size, max_position_embeddings: Size.optional() });
const PoolingConfig = z.object({ pooling_mode_cls_token: z.boolean().optional() });

const WINDOW_TOKENS = 256;

/** A sentence encoder that the user supplies, laid out as Hugging Face's ONNX export is. */
export function folderModel(folder: string): Model {
  const config = readConfig(join(folder, 'config.json'), Config);
  const recipe: Recipe = {
    tokenizer: ownFile(join(folder, 'tokenizer.json')),
    weights: ownFile(findWeights(folder)),
    windowTokens: Math.min(WINDOW_TOKENS, config.max_position_embeddings ?? WINDOW_TOKENS),
    pooling: readPooling(folder),
  };
  const info = {
    name: basename(folder),
    get id() {
      return recipeId(recipe);
    },
    dimensions: config.hidden_size,
    noiseFloor: NO_NOISE_FLOOR,
  };
  return { ...recipe, info };
}

/** Hashed on first need, so that a large model does not delay the start. */
function ownFile(path: string): ModelFile {
  const bytes = fileSize(path);
  if (bytes === undefined) {
    throw new SetupError(`HOLDALL_EMBEDDER names a folder that lacks a file: ${path}.`);
  }
  let hash: string | undefined;
  return {
    path,
    bytes,
    get sha256() {
      hash ??= sha256Of(readFileSync(path));
      return hash;
    },
  };
}

function findWeights(folder: string): string {
  const found = [folder, join(folder, 'onnx')]
    .filter((place) => statSync(place, { throwIfNoEntry: false })?.isDirectory())
    .flatMap((place) => readdirSync(place).map((name) => join(place, name)))
    .filter((path) => path.endsWith('.onnx'));
  const weights = found.length === 1 ? found[0] : found.find((p) => basename(p) === 'model.onnx');
  if (!weights) {
    throw new SetupError(
      `HOLDALL_EMBEDDER names a folder with ${found.length} .onnx files: ${folder}. ` +
        'It needs exactly one, or one called model.onnx.',
    );
  }
  return weights;
}

function readPooling(folder: string): Recipe['pooling'] {
  const path = join(folder, '1_Pooling', 'config.json');
  return existsSync(path) && readConfig(path, PoolingConfig).pooling_mode_cls_token
    ? 'cls'
    : 'mean';
}

function readConfig<T>(path: string, schema: z.ZodType<T>): T {
  try {
    return schema.parse(JSON.parse(readFileSync(path, 'utf8')));
  } catch (cause) {
    throw new SetupError(
      `HOLDALL_EMBEDDER names a folder where ${path} is missing or not a model's configuration. ` +
        'Copy it from where the model came from.',
      { cause },
    );
  }
}
