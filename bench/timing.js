import { quantile } from './quantile.js';

export async function timed(call) {
  const started = performance.now();
  await call();
  return performance.now() - started;
}

/**
 * Gives the median milliseconds of each of `contenders`: `{ name: [call, callsPerTurn] }`. They
 * take turns, so that a busy moment on the machine slows them alike. The first rounds only warm up.
 */
export async function takeTurns(contenders, { rounds, warmUp }) {
  const times = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  for (let round = -warmUp; round < rounds; round++) {
    for (const [name, [call, callsPerTurn]] of Object.entries(contenders)) {
      for (let count = 0; count < callsPerTurn; count++) {
        const time = await timed(call);
        if (round >= 0) {
          times[name].push(time);
        }
      }
    }
  }
  return Object.fromEntries(Object.entries(times).map(([name, all]) => [name, quantile(all, 0.5)]));
}
