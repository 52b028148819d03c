import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import { ExitGate } from './exit-gate.ts';
import type { Model } from './models.ts';
import type { Lane, Reply, WorkerSetup } from './worker.ts';

interface Job {
  text: string;
  resolve(vector: Float32Array): void;
  reject(error: Error): void;
}

/** The model cannot run at all, whatever the text. */
export class ModelLoadError extends Error {
  override readonly name = 'ModelLoadError';
}

/** One worker's life. It keeps the process alive only while it has work. */
export class ModelThread {
  readonly #worker: Worker;
  readonly #gate = new ExitGate();
  readonly #shutGate = () => this.#gate.shut();
  readonly #waiting = { query: [] as Job[], passage: [] as Job[] };
  readonly #running = new Map<Lane, Job>();
  #ended = false;

  constructor(model: Model) {
    // Native code sees the real environment, which only the main thread can change.
    process.env.ORT_DISABLE_TELEMETRY = '1';
    const file = createRequire(import.meta.url).resolve('#dist/search/embedder/worker.js');
    this.#worker = new Worker(file, {
      workerData: { model, gate: this.#gate.memory } satisfies WorkerSetup,
      // Flags meant for the main script, such as --input-type, would stop the worker.
      execArgv: [],
      // Kept apart: the process's stdout may be carrying JSON-RPC.
      stdout: true,
      stderr: true,
    });
    // Left open, a stream that has been written to would keep the process alive.
    this.#worker.stdout.destroy();
    this.#worker.stderr.destroy();
    this.#worker.on('message', ([lane, reply]: [Lane, Reply]) => this.#receive(lane, reply));
    this.#worker.on('error', (cause) => this.#end(new Error('The embedder crashed.', { cause })));
    this.#worker.on('exit', () => this.#end(new Error('The embedder stopped unexpectedly.')));
    process.on('exit', this.#shutGate);
  }

  /** An ended thread takes no more work: start another. */
  get ended(): boolean {
    return this.#ended;
  }

  embed(text: string, lane: Lane): Promise<Float32Array> {
    return new Promise((resolve, reject) => {
      this.#waiting[lane].push({ text, resolve, reject });
      this.#runNext();
    });
  }

  /** Rejects every unfinished call with the given error. */
  async stop(error: Error): Promise<void> {
    if (!this.#ended) {
      this.#end(error);
      this.#gate.shut();
    }
    await this.#worker.terminate();
  }

  /** A query starts beside a running passage, and no passage starts while a query runs. */
  #runNext(): void {
    for (const lane of ['query', 'passage'] as const) {
      const isFree = !this.#running.has('query') && !this.#running.has(lane);
      const job = isFree && this.#waiting[lane].shift();
      if (job) {
        this.#running.set(lane, job);
        this.#worker.postMessage([lane, job.text]);
      }
    }
    if (this.#running.size > 0) {
      this.#worker.ref();
    } else {
      this.#worker.unref();
    }
  }

  #receive(lane: Lane, reply: Reply): void {
    if (this.#ended) {
      return;
    }
    if (reply.kind === 'load-failed') {
      void this.stop(new ModelLoadError(`The embedding model cannot load: ${reply.reason}`));
      return;
    }
    const job = this.#running.get(lane);
    this.#running.delete(lane);
    if (reply.kind === 'vector') {
      job?.resolve(reply.vector);
    } else {
      // A library's message may quote the text, so it stays in the private cause.
      job?.reject(new Error('A text could not be embedded.', { cause: reply.reason }));
    }
    this.#runNext();
  }

  #end(error: Error): void {
    this.#ended = true;
    process.off('exit', this.#shutGate);
    const { query, passage } = this.#waiting;
    for (const job of [...this.#running.values(), ...query.splice(0), ...passage.splice(0)]) {
      job.reject(error);
    }
    this.#running.clear();
  }
}
