import { randomBytes } from 'node:crypto';
import { spawnServe } from '../support/command.js';
import { freePort } from '../support/free-port.js';
import { emptyPlace, tempFolder } from '../support/places.js';

/** What the nodes of one host have in common. Without a database's URL, they get an empty one. */
export async function sharedSettings(more = {}) {
  const { HOLDALL_DATA: _, ...place } = await emptyPlace(
    more.HOLDALL_DATABASE_URL ? 'sqlite' : 'postgres',
  );
  return { ...place, HOLDALL_MASTER_KEY: randomBytes(32).toString('base64'), ...more };
}

/** `holdall serve` in a process of its own, with an empty folder where its data would go. */
export async function spawnNode(settings, wantedPort) {
  const port = wantedPort ?? (await freePort());
  const folder = tempFolder();
  const node = await spawnServe({ HOLDALL_DATA: folder, ...settings }, ['--port', String(port)]);
  const origin = `http://127.0.0.1:${port}`;
  return { ...node, port, folder, origin, url: `${origin}/mcp` };
}

export async function readinessOf({ origin }) {
  const response = await fetch(`${origin}/readyz`);
  return `${response.status} ${(await response.json()).status}`;
}

/** Each line of a process's log. Anything else on stderr fails the test. */
export function logOf({ output }) {
  return output.stderr.split('\n').slice(0, -1).map(JSON.parse);
}
