// The real parts that some tests need. Each export is undefined where the part is absent.
import { existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import envPaths from 'env-paths';

const ifPresent = (path) => (existsSync(path) ? path : undefined);

function onPath(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

export const postgresUrl = process.env.HOLDALL_TEST_POSTGRES;

export const chromiumPath =
  process.env.HOLDALL_TEST_CHROMIUM ?? onPath('chromium', 'chromium-browser', 'google-chrome');

export const pgRestorePath = onPath('pg_restore', 'pg_restore.exe');

const DEBIAN_POSTGRES = '/usr/lib/postgresql';
const newestOnDebian = ifPresent(DEBIAN_POSTGRES) && readdirSync(DEBIAN_POSTGRES).sort().at(-1);

/** For tests that stop a database, and so need one of their own. */
export const initdbPath =
  onPath('initdb') ?? ifPresent(`${DEBIAN_POSTGRES}/${newestOnDebian}/bin/initdb`);

export const opensslPath = onPath('openssl', 'openssl.exe');

export const pcpSchemasFolder = ifPresent(
  process.env.HOLDALL_TEST_PCP_SCHEMAS ??
    fileURLToPath(new URL('../../../shared/pcp/schemas', import.meta.url)),
);

export const exportSamplesFolder = ifPresent(
  process.env.HOLDALL_TEST_EXPORT_SAMPLES ??
    fileURLToPath(new URL('../../../shared/samples', import.meta.url)),
);

export const pcpExampleArchive =
  pcpSchemasFolder &&
  ifPresent(
    process.env.HOLDALL_TEST_PCP_ARCHIVE ?? join(pcpSchemasFolder, '..', 'archive-personal'),
  );

const modelCache =
  process.env.HOLDALL_MODELS || join(envPaths('holdall', { suffix: '' }).cache, 'models');

export const modelsFolder =
  ifPresent(join(modelCache, 'all-MiniLM-L6-v2', 'onnx', 'model_quantized.onnx')) && modelCache;

export const nginxPath = onPath('nginx') ?? ifPresent('/usr/sbin/nginx');

export const pythonPath = ifPresent(
  process.env.HOLDALL_TEST_PYTHON ??
    fileURLToPath(new URL('../../.venv/bin/python', import.meta.url)),
);

const inSuite = (path) =>
  ifPresent(fileURLToPath(new URL(`../conformance/node_modules/${path}`, import.meta.url)));
const suite = {
  node: inSuite('node/bin/node') ?? inSuite('node/bin/node.exe'),
  command: inSuite('@modelcontextprotocol/conformance/dist/index.js'),
};

export const conformanceSuite = suite.node && suite.command ? suite : undefined;

const inRelease = (name) =>
  ifPresent(fileURLToPath(new URL(`../release/node_modules/node/bin/${name}`, import.meta.url)));

export const newestNode = inRelease('node') ?? inRelease('node.exe');

export function missingParts() {
  return [
    !postgresUrl && 'PostgreSQL: set HOLDALL_TEST_POSTGRES to the URL of a database for tests',
    !chromiumPath && 'Chromium: put it on the PATH, or set HOLDALL_TEST_CHROMIUM',
    !pgRestorePath && "PostgreSQL's client programs: put pg_dump and pg_restore on the PATH",
    !initdbPath && "PostgreSQL's server programs: put initdb and pg_ctl on the PATH",
    !opensslPath && 'OpenSSL: put its command on the PATH',
    !pcpSchemasFolder && "PCP's JSON Schemas: set HOLDALL_TEST_PCP_SCHEMAS to their folder",
    !exportSamplesFolder &&
      "others' sample exports: set HOLDALL_TEST_EXPORT_SAMPLES to their folder",

    !pcpExampleArchive && "PCP's example archive: set HOLDALL_TEST_PCP_ARCHIVE to its folder",
    !modelsFolder && 'the embedding model: run `node scripts/fetch-model.js`',
    !nginxPath && 'nginx: put it on the PATH',
    !pythonPath &&
      "MCP's Python SDK: install test/interop/requirements.txt in .venv, or set HOLDALL_TEST_PYTHON",
    !conformanceSuite && "MCP's conformance suite: run `npm ci --prefix test/conformance`",
    !newestNode && 'the newest LTS of Node: run `npm ci --prefix test/release`',
  ].filter(Boolean);
}
