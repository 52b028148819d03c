import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { SetupError } from '../../pcp/errors.ts';
import type { Clock } from '../../pcp/time.ts';
import type { Embedder } from './embedder.ts';
import { type EmbeddingEndpoint, EndpointEmbedder } from './endpoint-embedder.ts';
import { folderModel } from './folder-model.ts';
import { LocalEmbedder } from './local-embedder.ts';
import { DEFAULT_MODEL, HUB_MODEL_NAMES, hubModel, type Model } from './models.ts';
import { NO_EMBEDDER } from './no-embedder.ts';

export interface EmbedderOptions {
  /** HOLDALL_EMBEDDER: `none`, a known model's name, or a folder. Undefined is the default model. */
  choice: string | undefined;
  modelsFolder: string;
  endpoint?: EmbeddingEndpoint;
}

/** Neither downloads nor loads the model. Throws a SetupError for a choice that names none. */
export function createEmbedder(
  { choice, modelsFolder, endpoint }: EmbedderOptions,
  clock: Clock,
): Embedder {
  if (endpoint) {
    return new EndpointEmbedder(endpoint, clock);
  }
  if (choice === 'none') {
    return NO_EMBEDDER;
  }
  return new LocalEmbedder(chooseModel(choice || DEFAULT_MODEL, resolve(modelsFolder)));
}

export function defaultModelsFolder(): string {
  return join(envPaths('holdall', { suffix: '' }).cache, 'models');
}

function chooseModel(choice: string, modelsFolder: string): Model {
  const known = hubModel(choice, modelsFolder);
  if (known) {
    return known;
  }
  if (statSync(choice, { throwIfNoEntry: false })?.isDirectory()) {
    return folderModel(resolve(choice));
  }
  throw new SetupError(
    `HOLDALL_EMBEDDER is "${choice}". Set it to ${HUB_MODEL_NAMES.join(', ')}, to none (keywords ` +
      'only), or to a folder that holds config.json, tokenizer.json and an .onnx file. ' +
      'A model behind an endpoint needs HOLDALL_EMBEDDER_URL too.',
  );
}
