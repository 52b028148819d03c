import { once } from 'node:events';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import { MINUTE } from '../../../pcp/time.ts';
import { Unreadable } from '../../import/unreadable.ts';
import type { Job, Reading, Reply } from './worker.ts';

const LIMITS = { heapMb: 1024, ms: 2 * MINUTE };

/**
 * Parses documents, one at a time, on a thread of its own. A small file can keep a parser busy for
 * hours or fill the heap, and must then cost no more than its own import.
 */
export class DocumentReader {
  #worker: Worker | undefined;

  constructor(private readonly limits = LIMITS) {}

  async read(job: Job): Promise<Reading> {
    this.#worker ??= this.#start();
    this.#worker.postMessage(job);
    const signal = AbortSignal.timeout(this.limits.ms);
    const [reply] = (await once(this.#worker, 'message', { signal }).catch(async (error) => {
      await this.close();
      const isOverLimit = signal.aborted || error.code === 'ERR_WORKER_OUT_OF_MEMORY';
      throw isOverLimit ? new Unreadable('takes too much time or memory to read. Split it') : error;
    })) as [Reply];
    if ('fault' in reply) {
      throw new Unreadable(reply.fault);
    }
    return reply;
  }

  async close(): Promise<void> {
    await this.#worker?.terminate();
    this.#worker = undefined;
  }

  #start(): Worker {
    const file = '#dist/portability/formats/documents/worker.js';
    const worker = new Worker(createRequire(import.meta.url).resolve(file), {
      resourceLimits: { maxOldGenerationSizeMb: this.limits.heapMb },
      // Flags meant for the main script would stop the worker.
      execArgv: [],
      // A parser's warnings may quote the document.
      stdout: true,
      stderr: true,
    });
    worker.stdout.destroy();
    worker.stderr.destroy();
    // What a parser throws after it has answered must not end the process.
    return worker.on('error', () => {
      this.#worker = this.#worker === worker ? undefined : this.#worker;
    });
  }
}
