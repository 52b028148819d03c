// Loaded into a server, to answer the benchmark that started it.
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

function memoryAfterCollection() {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  // The second one waits for the buffers that the first has let go.
  collect();
  collect();
  return process.memoryUsage();
}

process.on('message', (question) =>
  process.send(question === 'memory' ? memoryAfterCollection() : process.cpuUsage()),
);
process.channel?.unref();
