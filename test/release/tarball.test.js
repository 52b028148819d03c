// With HOLDALL_TEST_LONG set, it is packed from the last commit's git URL, which takes minutes.
import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { commandAt } from '../support/command.js';
import { modelsFolder, newestNode, postgresUrl } from '../support/parts.js';
import { emptyPlace } from '../support/places.js';
import { doMainJob } from './main-job.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const SQLITE_FOR_NODE_20 = 'node_modules/better-sqlite3-12/build/Release/better_sqlite3.node';
const isLong = Boolean(process.env.HOLDALL_TEST_LONG);

/** A clone must be installed and built first. This checkout is built already. */
const SOURCE = isLong ? [`git+${pathToFileURL(resolve(ROOT))}`] : ['.', '--ignore-scripts'];
const PATIENCE_MS = isLong ? 1_800_000 : 300_000;

function npm(args, cwd, node = process.execPath) {
  const PATH = dirname(node) + delimiter + process.env.PATH;
  const env = { ...process.env, PATH, ONNXRUNTIME_NODE_INSTALL: 'skip' };
  const shell = process.platform === 'win32';
  return promisify(execFile)('npm', args, { cwd, env, shell });
}

describe.skipIf(!newestNode || !modelsFolder)('the tarball, installed elsewhere', () => {
  let folder;
  let tarball;
  let installed;
  const textOf = (path) => readFileSync(join(installed, path), 'utf8');

  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'holdall-tarball-'));
    const { stdout } = await npm(['pack', ...SOURCE, '--json', '--pack-destination', folder], ROOT);
    [tarball] = Object.values(JSON.parse(stdout));
    const install = ['install', '--prefix', '.', '--prefer-offline', `./${tarball.filename}`];
    // On Node 20 npm would leave out the version of SQLite that later ones use.
    await npm([...install, '--ignore-scripts'], folder, newestNode);
    installed = join(folder, 'node_modules', 'holdall');
    // All that the install scripts would add, and it takes minutes to compile.
    if (existsSync(join(ROOT, SQLITE_FOR_NODE_20))) {
      cpSync(join(ROOT, SQLITE_FOR_NODE_20), join(folder, SQLITE_FOR_NODE_20));
    }
  }, PATIENCE_MS);
  afterAll(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));

  const programOn = (node) => [
    node,
    join(installed, JSON.parse(textOf('package.json')).bin.holdall),
  ];

  it('does the main job on this Node', () => doMainJob(programOn(process.execPath)));

  it('does the main job on the newest LTS', () => doMainJob(programOn(newestNode)));

  it.skipIf(!postgresUrl)('reaches PostgreSQL', async () => {
    const place = await emptyPlace('postgres');
    const holdall = commandAt(place, { program: programOn(newestNode) });
    expect(await holdall.json('status')).toMatchObject({ pages: 0 });
  });

  it('is small, and has every file that the bundles look for', () => {
    const paths = tarball.files.map(({ path }) => path);
    const wanted = paths
      .filter((path) => /\.c?js$/.test(path))
      .flatMap((path) => [...textOf(path).matchAll(/"#(dist\/[^"]+)"/g)])
      .map(([, path]) => path);

    expect(wanted).toContain('dist/connections/upstream/tether.js');
    expect(paths).toEqual(expect.arrayContaining(['LICENSE', ...wanted]));
    expect(paths.filter((path) => /\.(map|ts|tsbuildinfo)$/.test(path))).toEqual([]);
    expect(tarball.size).toBeLessThan(10e6);
    expect(readdirSync(join(folder, 'node_modules'))).not.toContain('vite');
  });

  it.for([
    ['hono', 'Permission is hereby granted'],
    ['mammoth', 'Redistribution and use'],
    ['react-dom', 'Permission is hereby granted'],
    ['fast-uri', 'Redistribution and use'],
    ['@fontsource-variable/inter', 'SIL OPEN FONT LICENSE'],
    ['@fontsource/source-serif-4', 'SIL OPEN FONT LICENSE'],
  ])('carries the licence of %s', ([name, words]) => {
    const notices = textOf('dist/NOTICES.txt').split(/^===== /m);
    expect(notices.find((notice) => notice.startsWith(`${name} `))).toContain(words);
  });
});
