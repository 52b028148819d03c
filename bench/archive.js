// Takes one large context through export, restore and export again, each under a capped heap.
import { spawn } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import yazl from 'yazl';
import { openHost } from '#dist/host/host.js';
import { readSettings } from '#dist/host/settings.js';
import { fillContext } from './fill.js';
import { COMMAND, environmentWith } from './holdall.js';
import { describeMachine, readCounts } from './setup.js';
import { printHeader, printRow } from './table.js';

const REPORT_USAGE = new URL('./report-usage.js', import.meta.url).href;
const PICTURE_BYTES = 99e6;
const WORD = 'http://schemas.openxmlformats.org/wordprocessingml/2006/main';

const { documents, pages, heap } = readCounts({ documents: 45, pages: 20_000, heap: 256 });
const root = mkdtempSync(join(tmpdir(), 'holdall-bench-'));
const at = (name) => join(root, name);
const settingsOf = (host) => environmentWith({ HOLDALL_DATA: at(host), HOLDALL_EMBEDDER: 'none' });

async function fillPages() {
  const host = await openHost(readSettings(settingsOf('old')));
  const context = () => host.store.host.contexts.byId(host.firstContextId);
  const owner = async () => host.gate.asOperator(await context());
  await fillContext(host, owner, pages).finally(() => host.close());
}

/** A line of text and a picture of noise, which no archive can compress. */
function writeDocument(path, text) {
  const body = `<w:body><w:p><w:r><w:t>${text}</w:t></w:r></w:p></w:body>`;
  const parts = {
    '[Content_Types].xml': Buffer.from('<Types/>'),
    'word/document.xml': Buffer.from(`<w:document xmlns:w="${WORD}">${body}</w:document>`),
    'word/media/picture.bin': randomBytes(PICTURE_BYTES),
  };
  const zip = new yazl.ZipFile();
  for (const [name, bytes] of Object.entries(parts)) {
    zip.addBuffer(bytes, name, { compress: false });
  }
  zip.end();
  return writeFile(path, zip.outputStream);
}

function hashesOfDocuments(folder) {
  const hashes = [];
  for (const name of readdirSync(folder, { recursive: true })) {
    if (statSync(join(folder, name)).size >= PICTURE_BYTES) {
      const bytes = readFileSync(join(folder, name));
      hashes.push(createHash('sha256').update(bytes).digest('hex'));
    }
  }
  return hashes.sort().join();
}

async function measure(step, host, ...command) {
  const started = performance.now();
  const flags = [`--max-old-space-size=${heap}`, '--import', REPORT_USAGE];
  const child = spawn(process.execPath, [...flags, COMMAND, ...command, '--json', '--yes'], {
    env: settingsOf(host),
    stdio: ['ignore', 'pipe', 'inherit', 'pipe'],
  });
  const [result, usage, [code]] = await Promise.all([
    json(child.stdout),
    json(child.stdio[3]),
    once(child, 'close'),
  ]);
  if (code !== 0) {
    throw new Error(`${step} failed: ${JSON.stringify(result)}`);
  }
  const seconds = (performance.now() - started) / 1000;
  const cpuSeconds = (usage.userCPUTime + usage.systemCPUTime) / 1e6;
  printRow([step, ...[seconds, cpuSeconds, (usage.maxRSS * 1024) / 1e6].map(Math.round)]);
  return result;
}

try {
  await fillPages();
  mkdirSync(at('documents'));
  for (let number = 0; number < documents; number++) {
    await writeDocument(at(`documents/${number}.docx`), `Letter ${number}`);
  }
  const given = hashesOfDocuments(at('documents'));

  console.log(`${describeMachine()}; a heap of ${heap} MB\n`);
  printHeader(['Step', 'Seconds', 'CPU seconds', 'Peak MB']);
  await measure('Import the documents', 'old', 'import', at('documents'));
  await measure('Export a zip', 'old', 'export', at('all.zip'));
  await measure('Restore it', 'new', 'restore', at('all.zip'));
  const { page_count } = await measure('Export a folder', 'new', 'export', at('out'), '--folder');

  if (page_count !== pages + documents || hashesOfDocuments(at('out')) !== given) {
    throw new Error('Not everything came back');
  }
  const gigabytes = (statSync(at('all.zip')).size / 1e9).toFixed(1);
  console.log(`\nThe zip had ${gigabytes} GB. Every page and document came back.`);
} finally {
  rmSync(root, { recursive: true, force: true });
}
