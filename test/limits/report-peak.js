// Loaded into a command before its own code.
import { readFileSync, writeSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';

function peakKib() {
  // On Linux `maxRSS` starts at that of the parent, which here is the test's own process.
  return process.platform === 'linux'
    ? /VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1]
    : process.resourceUsage().maxRSS;
}

if (isMainThread) {
  process.on('exit', () => writeSync(2, `peak: ${peakKib()} KiB\n`));
}
