// Loaded into a measured server, to leave the most memory that it held, in bytes, in a file.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';

/** On Linux `maxRSS` starts at the size of the process that spawned this one. */
function peakKilobytes() {
  const status = existsSync('/proc/self/status') && readFileSync('/proc/self/status', 'utf8');
  return status ? Number(/VmHWM:\s*(\d+)/.exec(status)[1]) : process.resourceUsage().maxRSS;
}

if (isMainThread) {
  process.on('exit', () => writeFileSync(process.env.PEAK_FILE, String(peakKilobytes() * 1024)));
}
