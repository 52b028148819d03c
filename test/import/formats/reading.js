import { parseMessages } from '../../../src/memory/conversation/format.ts';
import { openImport } from '../../../src/portability/import/open-import.ts';
import { folderWith } from '../samples.js';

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

export const read = (files) => readPath(folderWith(files));

export function dialogue(...pages) {
  const messages = parseMessages(pages.map(({ body }) => body).join(''));
  return messages.map(({ speaker, text }) => `${speaker}: ${text}`);
}
