// Bundles the command into dist/cli/bundles/, for src/cli/bundle-loader.ts.
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { build } from 'vite';

export async function bundleCommand(root) {
  const folder = join(root, 'dist', 'cli', 'bundles');
  await build({
    root,
    configFile: false,
    logLevel: 'warn',
    ssr: { noExternal: true, external: ['@node-rs/argon2', 'pg'] },
    build: {
      ssr: 'src/cli/start.ts',
      outDir: folder,
      target: 'node20',
      license: { fileName: 'LICENSES.md' },
      rolldownOptions: {
        checks: { ineffectiveDynamicImport: false },
        output: {
          format: 'cjs',
          dynamicImportInCjs: false,
          entryFileNames: '[name].cjs',
          chunkFileNames: '[name].cjs',
          comments: false,
        },
      },
    },
  });

  const { bytecodeFileOf, compileBundle } = await import('#dist/cli/bundle-loader.js');
  for (const name of readdirSync(folder).filter((file) => file.endsWith('.cjs'))) {
    const file = join(folder, name);
    // V8 would leave each function until its first call. The flag must be back before saving.
    setFlagsFromString('--no-lazy');
    const script = compileBundle(file);
    setFlagsFromString('--lazy');
    writeFileSync(bytecodeFileOf(file), script.createCachedData());
  }
}
