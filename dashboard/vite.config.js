import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { brotliCompressSync, constants, gzipSync } from 'node:zlib';
import { defineConfig } from 'vite';

const root = fileURLToPath(new URL('.', import.meta.url));
const outDir = join(root, '..', 'dist', 'dashboard');

/** Compresses once, so that the server never has to. Brotli's top levels cost seconds for little. */
const precompress = {
  name: 'precompress',
  writeBundle() {
    for (const name of readdirSync(join(outDir, 'assets')).filter((it) => /\.(js|css)$/.test(it))) {
      const file = join(outDir, 'assets', name);
      const bytes = readFileSync(file);
      const params = { [constants.BROTLI_PARAM_QUALITY]: 9 };
      writeFileSync(`${file}.gz`, gzipSync(bytes, { level: 9 }));
      writeFileSync(`${file}.br`, brotliCompressSync(bytes, { params }));
    }
  },
};

export default defineConfig({
  root,
  logLevel: 'warn',
  plugins: [precompress],
  build: {
    outDir,
    emptyOutDir: true,
    manifest: 'manifest.json',
    // The content security policy allows no font in a data URL.
    assetsInlineLimit: 0,
    // The first versions with light-dark(), which the colours are written in.
    cssTarget: ['chrome123', 'firefox120', 'safari17.5'],
    chunkSizeWarningLimit: 700,
    reportCompressedSize: false,
    rolldownOptions: {
      input: join(root, 'src', 'main.tsx'),
      // Libraries say "use client" for server-rendering frameworks, which this is not.
      checks: { moduleLevelDirective: false, pluginTimings: false },
    },
  },
});
