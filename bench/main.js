// Times real MCP calls beside other servers, other sizes and an empty request, in one run.
import { cpus, loadavg, totalmem } from 'node:os';
import { parseArgs } from 'node:util';
import { underBackgroundWork } from './speed/background.js';
import { embedding } from './speed/embedding.js';
import { Folders } from './speed/folders.js';
import { growth } from './speed/growth.js';
import { besideOfficial } from './speed/official.js';
import { overHttp } from './speed/over-http.js';
import { besidePeers } from './speed/peers.js';

const PARTS = {
  official: besideOfficial,
  growth,
  background: underBackgroundWork,
  http: overHttp,
  embedding,
  peers: besidePeers,
};

const { values } = parseArgs({
  options: {
    pages: { type: 'string', default: '100000' },
    minutes: { type: 'string', default: '10' },
    only: { type: 'string', default: Object.keys(PARTS).join() },
    keep: { type: 'string' },
  },
});
const [pages, minutes] = [Number(values.pages), Number(values.minutes)];
const chosen = values.only.split(',');
if (!Number.isInteger(pages) || pages < 100 || !(minutes > 0)) {
  console.error('--pages takes a whole number of at least 100, and --minutes a number above 0.');
  process.exit(1);
}
if (!chosen.every((name) => Object.hasOwn(PARTS, name))) {
  console.error(`--only takes some of these, with commas between them: ${Object.keys(PARTS)}.`);
  process.exit(1);
}

const memory = `${Math.round(totalmem() / 2 ** 30)} GB`;
console.log(`${cpus().length} × ${cpus()[0].model}, ${memory}; Node ${process.version}`);
const folders = new Folders(values.keep);
try {
  for (const name of chosen) {
    await PARTS[name]({ folders, pages, minutes });
    console.error(`Load average: ${loadavg()[0].toFixed(1)}`);
  }
} finally {
  folders.remove();
}
