// Runs `holdall stdio` from the bundles in a folder, and saves the bytecode of what it has run.
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { loadBundle, loaded, saveBytecode } from '#dist/cli/bundle-loader.js';

const [bundles] = process.argv.splice(2, 1, 'stdio');

process.on('exit', () => {
  // Undoes src/cli/lean-heap.ts, since V8 takes bytecode only under the flags that it was saved with.
  setFlagsFromString('--heap-growing-percent=0');
  for (const [file, { script }] of loaded) {
    saveBytecode(file, script);
  }
});
loadBundle(join(bundles, 'start.cjs'));
