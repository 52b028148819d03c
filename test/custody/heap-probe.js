// Loaded into a server. On a signal it writes a snapshot of each thread's heap, which V8 takes
// after a full collection. It never learns what the test looks for.
import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { writeHeapSnapshot } from 'node:v8';

const workers = [];
process.on('worker', (worker) => workers.push(worker));

process.on('SIGUSR2', async () => {
  const folder = process.env.HEAP_FOLDER;
  writeHeapSnapshot(join(folder, 'main'));
  for (const worker of workers) {
    await pipeline(await worker.getHeapSnapshot(), createWriteStream(join(folder, 'worker')));
  }
  console.error('Heaps written.');
});
