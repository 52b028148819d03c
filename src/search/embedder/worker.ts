// The embedding thread. It is sent at most one query and one passage at a time, and answers each.
import { parentPort, workerData } from 'node:worker_threads';
import { forgetLeftovers } from '../../access/leftovers.ts';
import { type Encode, loadEncoder } from './encoder.ts';
import { ExitGate } from './exit-gate.ts';
import type { Model } from './models.ts';

export interface WorkerSetup {
  model: Model;
  gate: SharedArrayBuffer;
}

export type Lane = 'query' | 'passage';

export type Reply =
  | { kind: 'vector'; vector: Float32Array }
  | { kind: 'text-failed' | 'load-failed'; reason: string };

const { model, gate } = workerData as WorkerSetup;
let loading: Promise<Encode> | undefined;

async function answer(text: string): Promise<Reply> {
  let encode: Encode | undefined;
  try {
    loading ??= loadEncoder(model, new ExitGate(gate));
    encode = await loading;
    return { kind: 'vector', vector: await encode(text) };
  } catch (error) {
    const reason = error instanceof Error ? error.message : String(error);
    return { kind: encode ? 'text-failed' : 'load-failed', reason };
  }
}

parentPort?.on('message', async ([lane, text]: [Lane, string]) => {
  const reply = await answer(text);
  forgetLeftovers();
  parentPort?.postMessage([lane, reply]);
});
