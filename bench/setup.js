import { cpus } from 'node:os';
import { parseArgs } from 'node:util';

/** Reads `--NAME N` for each of the `defaults`, and any `switches`. A faulty number ends the run. */
export function readCounts(defaults, switches = []) {
  const names = Object.keys(defaults);
  const options = Object.fromEntries([
    ...names.map((name) => [name, { type: 'string' }]),
    ...switches.map((name) => [name, { type: 'boolean', default: false }]),
  ]);
  const { values } = parseArgs({ options });
  for (const name of names) {
    values[name] = Number(values[name] ?? defaults[name]);
    if (!Number.isInteger(values[name]) || values[name] < 1) {
      console.error(`--${name} takes a whole number above 0.`);
      process.exit(1);
    }
  }
  return values;
}

export function describeMachine() {
  return `${cpus().length} × ${cpus()[0].model}; Node ${process.version}`;
}
