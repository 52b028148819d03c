// Bundles the command and its threads with their libraries, so that an install brings exactly the
// versions that were tested. Only package.json's `dependencies` stay outside: they hold native
// code, WebAssembly, or others' code under notices that we cannot see.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { build } from 'vite';
import { recordStart } from './record-start.js';

const THREADS = ['search/embedder/worker', 'portability/formats/documents/worker'];

/**
 * The SDK's shims for Node load a large validator, which Holdall never uses. These hold a small
 * one, `@cfworker/json-schema`, which we depend on only for its licence.
 */
function lighterShims(root) {
  const sdk = '@modelcontextprotocol/server';
  return { [`${sdk}/_shims`]: join(root, 'node_modules', sdk, 'dist', 'shimsBrowser.mjs') };
}

function bundle(root, { input, outDir, output }) {
  const { dependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  return build({
    root,
    configFile: false,
    logLevel: 'warn',
    resolve: { alias: lighterShims(root) },
    ssr: { noExternal: true, external: Object.keys(dependencies) },
    build: {
      ssr: true,
      outDir,
      emptyOutDir: false,
      target: 'node20',
      rolldownOptions: {
        input,
        // pg asks for this only when told to, which Holdall never does.
        external: ['pg-native'],
        checks: { ineffectiveDynamicImport: false, pluginTimings: false },
        output: { comments: false, ...output },
      },
    },
  });
}

/** For src/cli/bundle-loader.ts. */
export async function bundleCommand(root) {
  const outDir = join(root, 'dist', 'cli', 'bundles');
  rmSync(outDir, { recursive: true, force: true });
  const result = await bundle(root, {
    input: 'src/cli/start.ts',
    outDir,
    output: {
      format: 'cjs',
      // One other character would double the memory of a bundle's text, and the time to read it.
      charset: 'ascii',
      dynamicImportInCjs: false,
      entryFileNames: '[name].cjs',
      chunkFileNames: '[name].cjs',
      // V8 inlines neither a call into another bundle nor a `var`, and ranking's loops need both.
      codeSplitting: { groups: [{ name: 'ranking', test: /src.search.(index|ranking|vectors)/ }] },
      topLevelVar: false,
    },
  });

  await recordStart(outDir);
  await compileTheRest(outDir);
  return result;
}

/** Other commands' bundles get the bytecode of all their functions. */
async function compileTheRest(outDir) {
  const { compileBundle, saveBytecode } = await import('#dist/cli/bundle-loader.js');
  const names = readdirSync(outDir);
  const rest = names.filter((name) => name.endsWith('.cjs') && !names.includes(`${name}.bytecode`));
  for (const file of rest.map((name) => join(outDir, name))) {
    // V8 would leave each function until its first call. The flag must be back before saving.
    setFlagsFromString('--no-lazy');
    const script = compileBundle(file);
    setFlagsFromString('--lazy');
    saveBytecode(file, script);
  }
}

/** Each takes the place of the file that tsc made of it. */
export function bundleThreads(root) {
  const outDir = join(root, 'dist');
  rmSync(join(outDir, 'threads'), { recursive: true, force: true });
  return bundle(root, {
    input: Object.fromEntries(THREADS.map((name) => [name, `src/${name}.ts`])),
    outDir,
    output: { entryFileNames: '[name].js', chunkFileNames: 'threads/[name].js' },
  });
}
