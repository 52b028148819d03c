import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import yazl from 'yazl';
import { parseMessages } from '../../../src/memory/conversation/format.ts';
import { openImport } from '../../../src/portability/import/open-import.ts';
import { tempFolder } from '../../support/places.js';

export function folderOf(files) {
  const folder = tempFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export function zipOf(files) {
  const zip = new yazl.ZipFile();
  for (const [name, content] of Object.entries(files)) {
    zip.addBuffer(Buffer.from(content), name);
  }
  zip.end();
  return buffer(zip.outputStream);
}

/** What the importer would be given: `pages` by path, and `passed` as lines of the report. */
export async function readPath(path) {
  const contents = await openImport(path);
  const pages = {};
  const passed = [];
  try {
    for await (const item of contents.pages()) {
      if (item.outcome) {
        passed.push(`${item.outcome}: ${item.source} ${item.message}`);
      } else {
        pages[item.path] = item;
      }
    }
  } finally {
    await contents.close();
  }
  return { formats: contents.formats, notes: contents.notes, pages, passed };
}

export const read = (files) => readPath(folderOf(files));

export function dialogue(...pages) {
  const messages = parseMessages(pages.map(({ body }) => body).join(''));
  return messages.map(({ speaker, text }) => `${speaker}: ${text}`);
}
