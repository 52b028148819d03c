import { readFileSync } from 'node:fs';

/** Linux counts in hundredths of a second. */
const TICK_MS = 10;

/** The CPU time of a process and of all its children, living or ended. */
export function cpuMillisecondsOfTree(pid) {
  const children = read(`/proc/${pid}/task/${pid}/children`).match(/\d+/g) ?? [];
  const ticks = [pid, ...children].flatMap((id) =>
    read(`/proc/${id}/stat`).split(') ').at(-1).split(' ').slice(11, 15),
  );
  return ticks.reduce((sum, count) => sum + Number(count), 0) * TICK_MS;
}

function read(path) {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    // It has just ended, and its parent has its time.
    return '';
  }
}

/** Gives a function that reads one of the node's metrics as it is now. */
export async function metricsOf(url, token) {
  const headers = { authorization: `Bearer ${token}` };
  const text = await (await fetch(new URL('/metrics', url), { headers })).text();
  return (name) => Number(new RegExp(`^${name} (.+)$`, 'm').exec(text)[1]);
}
