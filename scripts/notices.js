// Gathers the licences of all that the build copied into dist/. Vite's own list would miss the
// fonts, and the libraries that the MCP SDK has bundled into itself.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

const PACKAGE_FOLDER = /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/;
const LICENCE_FILE = /^(licen[cs]e|copying|notice)/i;
/** How a package that was built with pnpm and Rolldown marks the code of another. */
const INLINED = /^\/\/#region \S*\/\.pnpm\/\S*node_modules\/((?:@[^/]+\/)?[^/]+)/gm;

function sourcesOf(root, file) {
  if (file.type === 'asset') {
    return file.originalFileNames.map((name) => resolve(root, 'dashboard', name));
  }
  // An id that starts with NUL is the bundler's own.
  const modules = file.moduleIds.filter((id) => !id.startsWith('\0'));
  const inlined = modules
    .filter((id) => id.includes('@modelcontextprotocol'))
    .flatMap((id) => [...readFileSync(id, 'utf8').matchAll(INLINED)])
    .map(([, name]) => join(root, 'node_modules', name));
  return [...modules, ...inlined];
}

/** A few packages keep their licence in their README, or only name it. */
function licenceIn(folder, { license, author }) {
  const names = readdirSync(folder);
  const read = (name) => readFileSync(join(folder, name), 'utf8').trim();
  const files = names.filter((name) => LICENCE_FILE.test(name)).map(read);
  const readme = names.filter((name) => /^readme/i.test(name)).map(read)[0] ?? '';
  return (
    files.join('\n\n') ||
    /^.*Copyright [\s\S]*/m.exec(readme)?.[0] ||
    `By ${author?.name ?? author ?? 'its authors'}, under https://spdx.org/licenses/${license}.html`
  );
}

function noticeOf(folder) {
  const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const { name, version, license } = manifest;
  return `===== ${name} ${version} (${license}) =====\n\n${licenceIn(folder, manifest)}\n`;
}

/** `builds` are what Vite's `build` gave. */
export function writeNotices(root, builds) {
  const folders = builds
    .flatMap(({ output }) => output)
    .flatMap((file) => sourcesOf(root, file))
    .flatMap((source) => PACKAGE_FOLDER.exec(source)?.[0] ?? []);
  const notices = new Set([...new Set(folders)].map(noticeOf).sort());
  const heading = "Others' work in Holdall's command and dashboard\n";
  writeFileSync(join(root, 'dist', 'NOTICES.txt'), [heading, ...notices].join('\n'));
}
