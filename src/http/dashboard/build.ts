import { readdir, readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';

/** Where `npm run build` puts the dashboard. */
export const BUILD_FOLDER = new URL(
  'dist/dashboard/',
  pathToFileURL(createRequire(import.meta.url).resolve('#package')),
);

export interface Build {
  script: string;
  /** What the script imports at once, so that the browser need not wait to find out. */
  imports: string[];
  styles: string[];
  /** By name. Nothing but these is served, so no request ever names a path on disk. */
  assets: ReadonlyMap<string, Uint8Array<ArrayBuffer>>;
}

interface Chunk {
  file: string;
  isEntry?: boolean;
  imports?: string[];
  css?: string[];
}

/** Undefined if the dashboard has not been built. */
export async function readBuild(folder: URL): Promise<Build | undefined> {
  const text = await readFile(new URL('manifest.json', folder), 'utf8').catch((error) => {
    if (error.code !== 'ENOENT') {
      throw error;
    }
  });
  const manifest: Record<string, Chunk> = JSON.parse(text ?? '{}');
  const entry = Object.values(manifest).find((chunk) => chunk.isEntry);
  if (!entry) {
    return undefined;
  }

  const assets = new Map<string, Uint8Array<ArrayBuffer>>();
  for (const name of await readdir(new URL('assets/', folder))) {
    assets.set(name, new Uint8Array(await readFile(new URL(`assets/${name}`, folder))));
  }
  const imported = (entry.imports ?? []).flatMap((key) => manifest[key] ?? []);
  return {
    script: `/${entry.file}`,
    imports: imported.map(({ file }) => `/${file}`),
    styles: [...imported, entry].flatMap(({ css = [] }) => css.map((file) => `/${file}`)),
    assets,
  };
}
