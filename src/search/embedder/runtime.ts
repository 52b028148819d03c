import { createRequire } from 'node:module';
import type * as Onnx from 'onnxruntime-web';

export type Runtime = typeof Onnx;

/** One thread, with no pool to spin, leaves the other cores to requests. */
export const SESSION_OPTIONS: Onnx.InferenceSession.SessionOptions = {
  intraOpNumThreads: 1,
  interOpNumThreads: 1,
  executionMode: 'sequential',
  logSeverityLevel: 4,
};

/** Native ONNX Runtime where it is installed and loads; otherwise the slower WebAssembly one. */
export async function loadRuntime(): Promise<Runtime> {
  const runtime = loadNative() ?? (await loadWasm());
  // Failures arrive as exceptions. The native logger would write straight to the terminal.
  runtime.env.logLevel = 'fatal';
  return runtime;
}

function loadNative(): Runtime | undefined {
  try {
    // Not an import, so that the source compiles without this optional dependency.
    return createRequire(import.meta.url)('onnxruntime-node');
  } catch {
    return undefined;
  }
}

/** Under Node, this build reads its .wasm file from its own package. */
async function loadWasm(): Promise<Runtime> {
  const runtime = await import('onnxruntime-web');
  runtime.env.wasm.numThreads = 1;
  return runtime;
}
