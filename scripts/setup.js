// Installs and builds whatever is stale, so that `npm start`, `npm test` and `npm pack` work in a
// fresh clone, and so does an install from a git URL.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const lockFile = readFileSync(join(root, 'package-lock.json'), 'utf8');

function runIfStale({ stamp, inputs, message, command, isDone }) {
  const stampFile = join(root, stamp);
  const digest = createHash('sha256').update(inputs.join('\0')).digest('hex');
  if (existsSync(stampFile) && readFileSync(stampFile, 'utf8') === digest) {
    return;
  }
  if (!isDone) {
    console.error(message);
    run(command);
  }
  writeFileSync(stampFile, digest);
}

function run(command) {
  const { status } = spawnSync(command, {
    cwd: root,
    shell: true,
    stdio: ['ignore', 2, 2],
    // Without this the native model runtime downloads CUDA, which Holdall does not use.
    env: { ...process.env, ONNXRUNTIME_NODE_INSTALL: 'skip' },
  });
  if (status !== 0) {
    process.exit(1);
  }
}

function sources(folder) {
  return readdirSync(join(root, folder), { recursive: true })
    .map((name) => join(root, folder, name))
    .filter((file) => statSync(file).isFile())
    .sort()
    .map((file) => file + readFileSync(file, 'utf8'));
}

/** npm ends an install in this folder by running this script, which must not then install again. */
function endsFullInstall() {
  const { npm_command, npm_config_local_prefix = '', npm_config_global } = process.env;
  const isHere = npm_config_global !== 'true' && resolve(npm_config_local_prefix) === resolve(root);
  const hasTools = existsSync(join(root, 'node_modules', 'vite'));
  return ['ci', 'install'].includes(npm_command) && isHere && hasTools;
}

/**
 * npm 11 would link its temporary clone into the global folder, and fail minutes later. With
 * `--install-links` it fills that folder twice at once, and fails now and then.
 */
function refuseGlobalInstallFromGit() {
  const { _PACOTE_NO_PREPARE_: gitUrl, npm_config_global } = process.env;
  if (gitUrl && npm_config_global === 'true') {
    console.error('To install Holdall globally from a git URL, run npm pack URL and install that.');
    process.exit(1);
  }
}

refuseGlobalInstallFromGit();

runIfStale({
  stamp: 'node_modules/.holdall-installed',
  // Native modules are built for one Node ABI.
  inputs: [process.versions.modules, lockFile],
  message: 'Installing dependencies. On Node 20 SQLite may compile, which takes a minute or two.',
  // The flags of an npm that runs this script would otherwise be inherited.
  command: 'npm ci --include=dev --global=false --dry-run=false --prefix .',
  isDone: endsFullInstall(),
});

runIfStale({
  stamp: 'dist/.built',
  // The dashboard's packages are built into it.
  inputs: [lockFile, ...['src', 'dashboard', 'scripts'].flatMap(sources)],
  message: 'Building.',
  command: 'node scripts/build.js',
});
