import { textMaker } from '../text.js';

/** Few enough that finding their paths again takes no time. */
const READABLE_PAGES = 5000;

/** The calls that are timed. Each fails if it has done less than its name says. */
export function holdallCalls({ call, ping }, pages, mode) {
  const [stored, queries, texts] = [1, 2, 3].map(textMaker);
  let paths;
  let reads = 0;
  let written = pages;
  return {
    ping,
    async search({ mayLackVectors = false } = {}) {
      const found = await call('memory_search', { query: queries.query() });
      const isWaiting = found.notes.some((note) => note.includes('waiting'));
      if (found.mode !== mode || (isWaiting && !mayLackVectors)) {
        throw new Error(`The search was not wholly by ${mode}: ${found.notes}`);
      }
      return found;
    },
    async write() {
      const { change } = await call('memory_write', texts.page(written++));
      if (change !== 'created') {
        throw new Error(`The write made no new page: ${change}`);
      }
    },
    read() {
      const length = Math.min(pages, READABLE_PAGES);
      paths ??= Array.from({ length }, (_, number) => stored.page(number).path);
      return call('memory_read', { path: paths[(reads++ * 7919) % length] });
    },
    list: () => call('memory_list', {}),
  };
}
