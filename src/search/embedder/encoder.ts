import { readFile, rm } from 'node:fs/promises';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Tokenizer } from '@huggingface/tokenizers';
import type { InferenceSession } from 'onnxruntime-web';
import { sha256Of } from '../../keys/sha256.ts';
import type { ExitGate } from './exit-gate.ts';
import type { Model, ModelFile } from './models.ts';
import { loadRuntime, type Runtime, SESSION_OPTIONS } from './runtime.ts';
import { tokenWindows } from './token-windows.ts';
import { toUnitLength } from './unit-length.ts';

export type Encode = (text: string) => Promise<Float32Array>;

/**
 * Every window runs through the model alone. A quantised model scales its numbers by the whole
 * batch, so in a batch a page that the caller cannot read would shift the scores of the others.
 */
export async function loadEncoder(model: Model, gate: ExitGate): Promise<Encode> {
  const vocabulary = await readVerified(model.tokenizer);
  const weights = await readVerified(model.weights);
  const tokenizer = new Tokenizer(JSON.parse(vocabulary.toString()), {});
  const runtime = await gate.pass(loadRuntime);
  const session = await gate.pass(() => runtime.InferenceSession.create(weights, SESSION_OPTIONS));
  let lastRun: Promise<unknown> = Promise.resolve();
  const encode = encoder(model, tokenizer, (ids) => {
    const vectors = lastRun.then(() => gate.pass(() => run(runtime, session, ids)));
    // Without its result, which would keep a trace of the text.
    lastRun = vectors.then(ignore, ignore);
    return vectors;
  });

  // A model of the wrong kind fails here, once, and not on every text.
  await encode('a');
  return encode;
}

function ignore(): void {}

function encoder(
  { windowTokens, pooling, info: { dimensions } }: Model,
  tokenizer: Tokenizer,
  tokenVectors: (ids: number[]) => Promise<Float32Array>,
): Encode {
  return async (text) => {
    const sum = new Float64Array(dimensions);
    for (const [window, ids] of tokenWindows(tokenizer, text, windowTokens).entries()) {
      if (window > 0) {
        // Lets a query go between the windows of a long passage. Messages are read between these two.
        await nextTurn();
        await nextTurn();
      }
      const vectors = await tokenVectors(ids);
      if (vectors.length !== ids.length * dimensions) {
        throw new Error(`The model does not give ${dimensions} numbers for each token.`);
      }
      const pooled = pooling === 'cls' ? vectors.subarray(0, dimensions) : vectors;
      for (let token = 0; token < pooled.length; token += dimensions) {
        for (let index = 0; index < dimensions; index++) {
          sum[index] = (sum[index] as number) + (pooled[token + index] as number);
        }
      }
    }
    return toUnitLength(sum);
  };
}

async function run(runtime: Runtime, session: InferenceSession, ids: number[]) {
  const row = (values: number[]) =>
    new runtime.Tensor('int64', BigInt64Array.from(values, BigInt), [1, values.length]);
  const outputs = await session.run({
    input_ids: row(ids),
    attention_mask: row(ids.map(() => 1)),
    ...(session.inputNames.includes('token_type_ids') && { token_type_ids: row(ids.map(() => 0)) }),
  });
  const vectors = (outputs.last_hidden_state ?? outputs.token_embeddings)?.data;
  if (!(vectors instanceof Float32Array)) {
    throw new Error('The model has no float32 output called last_hidden_state.');
  }
  return vectors;
}

async function readVerified(file: ModelFile): Promise<Buffer> {
  const content = await readFile(file.path);
  if (sha256Of(content) === file.sha256) {
    return content;
  }
  if (!file.source) {
    throw new Error(`${file.path} has changed since Holdall started. Restart Holdall.`);
  }
  await rm(file.path, { force: true });
  throw new Error(`${file.path} was damaged, and has been removed so that it downloads again.`);
}
