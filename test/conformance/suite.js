import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { conformanceSuite } from '../support/parts.js';
import { tempFolder } from '../support/places.js';

/** Gives what the suite's command printed. `onOutput` gets all of that so far. */
async function runSuite(args, onOutput) {
  const child = spawn(conformanceSuite.node, [conformanceSuite.command, ...args]);
  onTestFinished(() => child.kill());
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (text) => {
      output += text;
      onOutput?.(output);
    });
  }
  await once(child, 'close');
  return output;
}

export async function listScenarios(kind) {
  const output = await runSuite(['list', `--${kind}`]);
  return [...output.matchAll(/^ +- (\S+)/gm)].map(([, name]) => name);
}

/** Every check that was made, each with the name of its `scenario`. */
export async function runScenarios(kind, args, onOutput) {
  const folder = tempFolder();
  await runSuite([kind, ...args, '--output-dir', folder], onOutput);
  return readdirSync(folder).flatMap((run) => {
    // A run's folder is named KIND-SCENARIO-TIME.
    const scenario = run.replace(/^(authorization-)?server-|-\d{4}-\d\d-\d\dT.*$/g, '');
    const checks = JSON.parse(readFileSync(join(folder, run, 'checks.json'), 'utf8'));
    return checks.map((check) => ({ ...check, scenario }));
  });
}

/** The suite sends no token, so this proxy adds one. A foreign `Host` goes through as it came. */
export function forwardWithToken({ server, port }, url, token) {
  server.on('request', (incoming, outgoing) => {
    const host = incoming.headers.host.replace(`:${port}`, `:${new URL(url).port}`);
    const headers = { ...incoming.headers, host, authorization: `Bearer ${token}` };
    const forwarded = request(url, { method: incoming.method, headers }, (response) => {
      outgoing.writeHead(response.statusCode, response.headers).flushHeaders();
      response.pipe(outgoing);
    });
    forwarded.on('error', () => outgoing.destroy());
    outgoing.on('close', () => forwarded.destroy());
    incoming.pipe(forwarded);
  });
}
