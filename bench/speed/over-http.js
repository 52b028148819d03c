import { bareClient, officialClient } from '../clients.js';
import { startHoldall } from '../holdall.js';
import { printTable } from '../table.js';
import { takeTurns } from '../timing.js';
import { holdallCalls } from './holdall-calls.js';

const TURNS = { rounds: 20, warmUp: 10 };
const CALLS_PER_TURN = 50;

const CALLS = {
  'Empty request': 'ping',
  Write: 'write',
  'Keyword search': 'search',
  Read: 'read',
  'List of 50': 'list',
};

/** Each call against an empty request to the same server, at a tenth of the size. */
export async function overHttp({ folders, pages }) {
  const size = Math.round(pages / 10);
  const columns = [];
  for (const connect of [officialClient, bareClient]) {
    const data = folders.withPages(size);
    const holdall = await startHoldall({ HOLDALL_DATA: data, HOLDALL_EMBEDDER: 'none' });
    const calls = holdallCalls(await connect(holdall), size, 'keywords');
    const contenders = Object.values(CALLS).map((call) => [call, [calls[call], CALLS_PER_TURN]]);
    columns.push(await takeTurns(Object.fromEntries(contenders), TURNS).finally(holdall.stop));
  }

  const ratio = 'Times an empty request';
  printTable([
    [`Over HTTP, at ${size} pages`, 'Official client, ms', ratio, 'Bare client, ms', ratio],
    ...Object.entries(CALLS).map(([name, call]) => [
      name,
      ...columns.flatMap((ms) => [ms[call], ms[call] / ms.ping]),
    ]),
  ]);
}
