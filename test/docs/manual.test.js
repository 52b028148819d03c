import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, it } from 'vitest';
import { tempFolder } from '../support/places.js';
import { anchorsIn, linksIn, PAGES, ROOT, read, sources } from './pages.js';

it('has the references as the code would write them', () => {
  const folder = tempFolder();
  execFileSync(process.execPath, [join(ROOT, 'scripts/write-references.js'), folder]);
  for (const name of ['cli-reference.md', 'tool-reference.md']) {
    const fresh = readFileSync(join(folder, name), 'utf8');
    expect(read(`docs/${name}`), `docs/${name} is stale. Run: npm run docs`).toBe(fresh);
  }
});

function resolves(page, link) {
  const [file, anchor] = link.split('#');
  const path = file ? posix.join(posix.dirname(page), file) : page;
  return existsSync(join(ROOT, path)) && (!anchor || anchorsIn(read(path)).includes(anchor));
}

it('has no link to a file or heading that does not exist', () => {
  const dead = PAGES.flatMap((page) =>
    linksIn(read(page))
      .filter((link) => !URL.canParse(link) && !resolves(page, link))
      .map((link) => `${page}: ${link}`),
  );
  expect(dead).toEqual([]);
});

it('lists every page in the contents', () => {
  const listed = linksIn(read('docs/README.md')).map((link) => posix.join('docs', link));
  const pages = PAGES.filter((page) => page.startsWith('docs/') && page !== 'docs/README.md');
  expect(pages.filter((page) => !listed.includes(page))).toEqual([]);
});

/** The first cell of each row that starts with code. */
const firstCells = (page) => read(page).match(/(?<=^\| )`[^|]+`/gm);

it('has a row for every setting, and for no other', () => {
  const settingsIn = (texts) => new Set(texts.join('\n').match(/\bHOLDALL_[A-Z_]+/g));
  expect(settingsIn(firstCells('docs/settings.md'))).toEqual(settingsIn(sources()));
});

it('quotes only messages that the source has', () => {
  // A long message is written as several strings, and `…` stands for what is put into one.
  const texts = sources().map((text) => text.replace(/['"`] \+\s+['"`]/g, ''));
  const messages = firstCells('docs/troubleshooting.md').map((cell) => cell.slice(1, -1));
  const isInSource = (message) => {
    const parts = message.split('…').map((part) => part.replace(/[^\w ]/g, '\\$&'));
    const pattern = new RegExp(parts.join('\\$\\{[^}]+\\}'));
    return texts.some((text) => pattern.test(text));
  };
  expect(messages.length).toBeGreaterThan(40);
  expect(messages.filter((message) => !isInSource(message))).toEqual([]);
});
