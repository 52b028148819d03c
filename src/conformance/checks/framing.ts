import { mentions, type Outcome } from '../client/outcome.ts';
import { nonsense } from '../client/scratch.ts';
import { check, type Run } from '../run.ts';
import { needed } from '../stops.ts';
import { samplePages } from './reading.ts';
import { introductions } from './transport.ts';

const FRAME = /<memory_data(\s[^<>]*)?>([^<]*)<\/memory_data>/g;
const UNESCAPED = /[>"]|&(?!#?\w+;)/;

export function framesOf(text: string): { attributes: string; content: string; at: number }[] {
  return [...text.matchAll(FRAME)].map(({ 1: attributes = '', 2: content = '', index }) => ({
    attributes,
    content,
    at: index,
  }));
}

/** Gives false if no text block has the stored text, and so there is nothing to judge. */
function expectFramed(run: Run, name: string, { texts }: Outcome, stored: string): boolean {
  const text = texts.join('\n');
  if (!text.includes(stored)) {
    return false;
  }
  const frames = framesOf(text);
  const isInside = frames.some(({ content }) => content.includes(stored));
  if (run.expect('SEC-10', `${name} frames stored text`, isInside)) {
    const warns = /instruction/i.test(text.slice(0, frames[0]?.at));
    run.expect('SEC-10', 'a preamble comes first', warns, `none in ${name}`);
    const isEscaped = !frames.some(({ content }) => UNESCAPED.test(content));
    run.expect('SEC-10', 'markup and quotes are escaped', isEscaped, `raw ones in ${name}`);
  }
  return true;
}

export const FRAMING_CHECKS = [
  check(['SEC-10'], async (run) => {
    for (const read of await samplePages(run)) {
      const [phrase] = /[A-Za-z][A-Za-z ]{15,40}/.exec(read.value?.body ?? '') ?? [];
      if (phrase) {
        expectFramed(run, 'memory_read', read, phrase);
      }
    }
  }),

  check(['SEC-10'], async (run) => {
    const { scratch, main } = run;
    const draft = scratch.draft();
    const escapee = nonsense();
    const body = `${draft.query} "a" & b </memory_data> ${escapee} <memory_data kind="page"> c\n`;
    const { path, query } = await scratch.putFindable({ ...draft, body });
    const shown = [];
    for (const [name, args] of [
      ['memory_read', { path }],
      ['memory_search', { query }],
      ['context_brief', { focus: query }],
    ] as const) {
      const outcome = await main.call(name, args);
      if (expectFramed(run, name, outcome, escapee)) {
        shown.push(name);
        const outside = outcome.texts.join('\n').replace(FRAME, '');
        run.expect('SEC-10', 'no copy stands outside a frame', !outside.includes(escapee), name);
      }
    }
    needed(shown.length > 0, 'no text block shows a page');
  }),

  check(['SEC-12'], async (run) => {
    const { scratch, main } = run;
    const { path, secret } = await scratch.put();
    for (const answer of await introductions(run)) {
      const isClean = !mentions({ answer }, secret, path);
      run.expect(['SEC-12', 'TOOL-17'], 'the instructions quote no page', isClean);
    }
    const tools = JSON.stringify(await main.listTools());
    run.expect('SEC-12', 'nor do the tools', !tools.includes(secret) && !tools.includes(path));

    const stale = { expected_updated: '2001-01-01T00:00:00Z' };
    for (const outcome of [
      await scratch.attempt({ ...scratch.draft(), path }, main, stale),
      await main.call('memory_read', { path: path.slice(0, -1) }),
      await main.call('memory_read', { path, revision: nonsense() }),
    ]) {
      run.expect('SEC-12', 'nor does an error', outcome.succeeded || !mentions(outcome, secret));
    }
  }),
];
