import { openBasicMemory } from '../peers/basic-memory.js';
import { openGenesys } from '../peers/genesys.js';
import { printTable } from '../table.js';
import { textMaker } from '../text.js';
import { takeTurns } from '../timing.js';
import { holdallOverStdio } from './stdio-servers.js';

const PEERS = { Genesys: openGenesys, 'basic-memory': openBasicMemory };
const TURNS = { rounds: 12, warmUp: 3 };

/** Each peer at the size that it loads in the time given, beside Holdall with as many pages. */
export async function besidePeers({ folders, minutes }) {
  const started = [];
  for (const [name, open] of Object.entries(PEERS)) {
    await open().then(
      (peer) => started.push({ name, peer }),
      (error) => console.log(`\n${name} was not measured. ${error.message}`),
    );
  }

  // Side by side, with a core each. One after the other, they would take twice as long.
  const sizes = await Promise.all(started.map(({ peer }) => load(peer, minutes)));
  const rows = [];
  for (const [at, { name, peer }] of started.entries()) {
    const holdall = await holdallOverStdio(folders.withPages(sizes[at]), sizes[at], 'hybrid');
    const queries = textMaker(2);
    const theirs = [() => peer.search(queries.query()), 3];
    const ms = await takeTurns({ theirs, ours: [holdall.search, 50] }, TURNS);
    rows.push([name, String(sizes[at]), ms.ours, ms.theirs, ms.theirs / ms.ours]);
    await Promise.all([holdall.close(), peer.close()]);
  }
  if (rows.length > 0) {
    printTable([
      ['Hybrid search', 'Pages', 'Holdall, ms', 'The peer, ms', 'Times faster'],
      ...rows,
    ]);
  }
}

/** Gives how many pages it took. */
async function load(peer, minutes) {
  const text = textMaker(1);
  const deadline = performance.now() + minutes * 60_000;
  let count = 0;
  function* pages() {
    while (performance.now() < deadline) {
      const { path, body, frontmatter } = text.page(count++);
      yield { path, body, title: frontmatter.title, at: '2026-01-01', session: path };
    }
  }
  await peer.store(pages());
  return count;
}
