// Fills HOLDALL_DATA with as many pages as its argument says. A process of its own, so that the one
// that holds the stopwatch stays small.
import { openHost } from '#dist/host/host.js';
import { readSettings } from '#dist/host/settings.js';
import { embedAsNoise, fillContext } from '../fill.js';

const host = await openHost(readSettings(process.env));
await embedAsNoise(host);
const owner = async () =>
  host.gate.asOperator(await host.store.host.contexts.byId(host.firstContextId));
await fillContext(host, owner, Number(process.argv[2]));
await host.close();
