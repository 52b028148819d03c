// Loaded into a server. On a signal it writes a snapshot of each thread's heap, which V8 takes
// after a full collection. It never learns what the test looks for.
import { appendFileSync, createWriteStream } from 'node:fs';
import { Session } from 'node:inspector/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { writeHeapSnapshot } from 'node:v8';

const workers = [];
process.on('worker', (worker) => workers.push(worker));

/** A snapshot leaves out what buffers hold, such as the words of a search index. */
async function liveBuffers() {
  const session = new Session();
  session.connect();
  const { result } = await session.post('Runtime.evaluate', { expression: 'Buffer.prototype' });
  const { objects } = await session.post('Runtime.queryObjects', {
    prototypeObjectId: result.objectId,
  });
  await session.post('Runtime.callFunctionOn', {
    objectId: objects.objectId,
    functionDeclaration: 'function () { globalThis.liveBuffers = this; }',
  });
  session.disconnect();
  return globalThis.liveBuffers.filter(ArrayBuffer.isView);
}

process.on('SIGUSR2', async () => {
  const folder = process.env.HEAP_FOLDER;
  // The server tidies up in the turn after an answer, and a quick signal can come before that.
  await nextTurn();
  const buffers = await liveBuffers();
  writeHeapSnapshot(join(folder, 'main'));
  for (const buffer of buffers) {
    appendFileSync(join(folder, 'main'), buffer);
  }
  for (const worker of workers) {
    await pipeline(await worker.getHeapSnapshot(), createWriteStream(join(folder, 'worker')));
  }
  console.error('Heaps written.');
});
