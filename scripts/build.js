// Compiles src/ into dist/: TypeScript with tsc, WebAssembly text with wabt.
// Vite then builds dashboard/ into dist/dashboard/, and bundles the command and its threads.
import { spawnSync } from 'node:child_process';
import { chmodSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'vite';
import loadWabt from 'wabt';
import { bundleCommand, bundleThreads } from './bundle.js';
import { writeNotices } from './notices.js';

const root = fileURLToPath(new URL('..', import.meta.url));
const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');

// `npm run check` checks the types, which would take most of a build's time.
const { status } = spawnSync(process.execPath, [tsc, '--noCheck'], {
  cwd: root,
  stdio: ['ignore', 2, 2],
});
if (status !== 0) {
  process.exit(1);
}

const FEATURES = { threads: true };
const wabt = await loadWabt();
for (const name of readdirSync(join(root, 'src'), { recursive: true })) {
  if (name.endsWith('.wat')) {
    const module = wabt.parseWat(name, readFileSync(join(root, 'src', name), 'utf8'), FEATURES);
    module.validate(FEATURES);
    const target = join(root, 'dist', name.replace(/\.wat$/, '.wasm'));
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, module.toBinary({}).buffer);
  }
}

writeNotices(root, [
  await build({ configFile: join(root, 'dashboard', 'vite.config.js') }),
  await bundleThreads(root),
  await bundleCommand(root),
]);
chmodSync(join(root, 'dist', 'cli', 'main.js'), 0o755);
