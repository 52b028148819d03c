import { it, onTestFinished, vi } from 'vitest';
import { endContext } from '../../src/people/end-context.ts';
import { Chore } from '../../src/search/chore.ts';
import { exported } from '../restore/archives.js';
import { EVERY_SCOPE, startHoldall } from '../support/holdall.js';
import { postMcp, toolCall } from '../support/mcp-client.js';
import { addContext } from '../support/team.js';
import { sweep, TIME_LIMIT } from './sweep.js';

/** Every page in these tests holds it, so that one search shows the whole index. */
export const WORD = 'quince';

const RANDOM_ID = /\b([a-z]{2,3})_[0-9A-Za-z]{16,}\b/g;
const FILES_INDEX = 'extensions/holdall.files/index.json';
const NO_STATE = /^(manifest\.json|audit\/|erasures\/receipts)/;

/**
 * Its clock stands still, so that the same steps leave the same pages. The index's timers never fire,
 * since their statements would come between a change's, and take the faults meant for those.
 */
export async function startQuietly(database, start = startHoldall) {
  const scheduling = vi.spyOn(Chore.prototype, 'schedule').mockImplementation(() => {});
  onTestFinished(() => scheduling.mockRestore());
  const holdall = await start({ database, settings: { HOLDALL_LOG: 'silent' } });
  holdall.clock.stop();
  return holdall;
}

/** Gives a way to declare a sweep as a test. Its `prepare` is given the running server. */
export function sweeper(database, start) {
  return (title, change, prepare) =>
    it(title, { timeout: TIME_LIMIT }, async () => {
      const holdall = await startQuietly(database, start);
      await sweep(`${title} (${database})`, change, () => prepare(holdall));
    });
}

/** An empty context on a server that has lived through all the faults so far. */
export async function newScene(holdall, custody = 'host') {
  const { host } = holdall;
  const handle = `scene-${crypto.randomUUID().slice(0, 8)}`;
  const context = await addContext(holdall, { handle, kind: 'personal', custody });

  async function assistant(terms) {
    const token = await context.newToken(undefined, terms);
    return async (name, args) => {
      const answer = await (await postMcp(context.url, token, toolCall(name, args))).json();
      if (!answer.result || answer.result.isError) {
        throw new Error(JSON.stringify(answer));
      }
      return answer.result.structuredContent;
    };
  }
  const call = await assistant({ scopes: [...EVERY_SCOPE] });

  let log = [];
  let logged = 0;

  /** Each file of a full export, and what search finds of each page. */
  async function observe() {
    const files = await exported(context);
    log = String(files['audit/log.jsonl']).trim().split('\n').map(JSON.parse);
    const { results } = await call('memory_search', { query: WORD, token_budget: 10_000 });
    // One file lists all originals, and each must count as a piece of its own.
    const { originals = [], ...index } = JSON.parse(files[FILES_INDEX] ?? '{}');
    files[FILES_INDEX] = JSON.stringify(index);
    const pieces = [
      ...originals.map((original) => [`original of ${original.page}`, JSON.stringify(original)]),
      ...Object.entries(files).filter(([name]) => !NO_STATE.test(name)),
      ...results.map(({ path, passages }) => [`found ${path}`, passages[0].text]),
      ['omitted', JSON.stringify(JSON.parse(files['manifest.json']).omitted)],
    ];
    const plain = (text) => String(text).replace(RANDOM_ID, '$1').replaceAll(handle, 'scene');
    return Object.fromEntries(pieces.map(([name, text]) => [name, plain(text)]));
  }

  /** Ends the preparation. The index is loaded, so a fault could leave it out of step. */
  async function ready(act) {
    await call('memory_search', { query: WORD });
    await host.search.drain();
    logged = (await call('audit_list', { limit: 100 })).entries.length;
    return {
      act,
      observe,
      audited: () =>
        log.slice(logged).flatMap(({ action, outcome }) => (outcome === 'ok' ? action : [])),
      end: async () => endContext(host, await context.context()),
    };
  }

  const write = (path, body, more) => call('memory_write', { path, body, ...more });
  return { ...context, assistant, call, write, ready };
}
