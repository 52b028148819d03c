// Lets `npm start` and `npm test` work in a fresh clone: installs and builds whatever is stale.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const lockFile = readFileSync(join(root, 'package-lock.json'), 'utf8');

function runIfStale({ stamp, inputs, message, command }) {
  const stampFile = join(root, stamp);
  const digest = createHash('sha256').update(inputs.join('\0')).digest('hex');
  if (existsSync(stampFile) && readFileSync(stampFile, 'utf8') === digest) {
    return;
  }
  console.error(message);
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
  writeFileSync(stampFile, digest);
}

function sources(folder) {
  return readdirSync(join(root, folder), { recursive: true })
    .map((name) => join(root, folder, name))
    .filter((file) => statSync(file).isFile())
    .sort()
    .map((file) => file + readFileSync(file, 'utf8'));
}

runIfStale({
  stamp: 'node_modules/.holdall-installed',
  // Native modules are built for one Node ABI.
  inputs: [process.versions.modules, lockFile],
  message: 'Installing dependencies. On Node 20 SQLite may compile, which takes a minute or two.',
  command: 'npm ci --include=dev',
});

runIfStale({
  stamp: 'dist/.built',
  // The dashboard's packages are built into it.
  inputs: [lockFile, ...sources('src'), ...sources('dashboard')],
  message: 'Building.',
  command: 'node scripts/build.js',
});
