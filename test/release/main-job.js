import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { docxOf, folderWith, pdfOf } from '../import/samples.js';
import { Visitor } from '../oauth/flow.js';
import { checkedArchive } from '../portability/archives.js';
import { commandAt, connectOverStdio, spawnServe } from '../support/command.js';
import { connectOverHttp } from '../support/mcp-client.js';
import { modelsFolder } from '../support/parts.js';
import { emptyPlace, tempFolder } from '../support/places.js';

async function expectDashboard({ origin, enrolmentLink }) {
  const owner = new Visitor(origin);
  await owner.enrol(enrolmentLink);
  const page = await owner.get('/');
  const assets = [...page.text.matchAll(/"(\/assets\/[^"]+)"/g)].map(([, path]) => path);
  const styles = await owner.get(assets.find((path) => path.endsWith('.css')));
  const [font] = /\/assets\/[\w-]+\.woff2/.exec(styles.text);

  expect(assets).toContainEqual(expect.stringMatching(/\.js$/));
  for (const path of [...assets, font]) {
    expect((await owner.get(path)).status, path).toBe(200);
  }
}

/** Touches every file and dependency that an installed Holdall loads. `program` is its command. */
export async function doMainJob(program) {
  const place = await emptyPlace('sqlite', { HOLDALL_EMBEDDER: '', HOLDALL_MODELS: modelsFolder });
  const options = { program, cwd: tempFolder() };
  const holdall = commandAt(place, options);
  const server = await spawnServe(place, ['--port', '0'], options);
  await expectDashboard(server);

  const token = (await holdall.ok('token', 'create', 'assistant')).trim();
  const { call } = await connectOverHttp(server.url, token);
  await call('memory_write', { path: 'allergy', body: 'I am allergic to peanuts.' });
  await call('memory_write', { path: 'bicycle', body: 'My bicycle is green.' });
  // No word of it is in the page.
  const byMeaning = async () =>
    (await call('memory_search', { query: 'foods to avoid' })).results[0]?.path;
  await expect.poll(byMeaning, { timeout: 60_000, interval: 300 }).toBe('allergy');

  const documents = folderWith({
    'lease.pdf': pdfOf('The zeppelin hangar is ours'),
    'letter.docx': await docxOf('A zeppelin has landed'),
    'news.html': '<p>Another zeppelin</p>',
    'fleet.csv': 'kind,count\nzeppelin,2\n',
  });
  await holdall.ok('import', documents);
  const stdio = await connectOverStdio(place, { program });
  const { results } = await stdio.call('memory_search', { query: 'zeppelin' });
  expect(results.filter((page) => JSON.stringify(page).includes('zeppelin'))).toHaveLength(4);

  const archive = join(options.cwd, 'memory.zip');
  await holdall.ok('export', archive);
  expect((await checkedArchive(readFileSync(archive))).pages).toHaveLength(6);
  expect(await server.stop()).toMatchObject({ code: 0 });
}
