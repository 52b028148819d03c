import { expect, test } from 'vitest';
import { DAY, HOUR, toUtc } from '../../src/pcp/time.ts';
import { commandAt } from '../support/command.js';
import { EVERY_SCOPE, startHoldall } from '../support/holdall.js';
import { modelsFolder } from '../support/parts.js';
import { onEachDatabase } from '../support/places.js';
import {
  connect,
  contentOf,
  inStore,
  numbered,
  pathsOf,
  purge,
  storePages,
} from './search-support.js';

async function open(options) {
  const holdall = await startHoldall(options);
  holdall.clock.stop();
  const client = await connect(holdall, EVERY_SCOPE);
  /** Gives the present instant, and leaves it behind. */
  function moment() {
    const now = toUtc(holdall.clock());
    holdall.clock.advance(HOUR);
    return now;
  }
  return { holdall, moment, ...client };
}

onEachDatabase('as_of', (database) => {
  test('gives for every earlier moment what was given at that moment, scores included', async () => {
    const { moment, call, raw, write } = await open({ database });
    const read = async (args) => (await raw('memory_read', args)).structuredContent;
    const { id } = await write('a', 'plum jam');
    const steps = [
      () => write('b', 'plum tart with plum sauce'),
      () => write('a', 'pear jam', { tags: ['sweet'] }),
      () => call('page_move', { path: 'a', to: 'c' }),
      () => write('a', 'another plum on the old path'),
      () => call('page_delete', { path: 'c' }),
      () => write('b', 'plum tart', { lifecycle: 'archived' }),
      () => call('page_restore', { id }),
      () => write('d', 'plum and pear'),
    ];
    async function look(more) {
      const answers = await Promise.all([
        call('memory_search', { query: 'plum pear jam', ...more }),
        call('memory_list', more),
        call('memory_list', { tags: ['sweet'], order: 'recent', ...more }),
        ...[{ id }, { path: 'a' }, { path: 'c' }].map((page) => read({ ...page, ...more })),
      ]);
      return answers.map((answer) => answer.error?.code ?? { as_of_exact: !more.as_of, ...answer });
    }

    const seen = [[await look({}), moment()]];
    for (const step of steps) {
      await step();
      seen.push([await look({}), moment()]);
    }
    for (const [answers, as_of] of seen) {
      expect(await look({ as_of }), as_of).toEqual(answers);
    }
  });

  test("obeys today's access rules, and forgets what was destroyed", async () => {
    const { holdall, moment, write, list } = await open({ database });
    for (const path of ['open', 'hidden-since', 'purged']) {
      await write(path, `plum ${path}`);
    }
    await write('hidden-then', 'plum plum', { sensitivity: 'sensitive' });
    const as_of = moment();
    await write('hidden-since', 'nothing', { sensitivity: 'sensitive' });
    await write('hidden-then', 'nothing', { sensitivity: 'normal' });
    await purge(holdall, { path: 'purged' });

    const reader = await connect(holdall, ['memory:read']);
    expect(await list({ as_of })).toEqual(['hidden-since', 'hidden-then', 'open']);
    expect(await reader.list({ as_of })).toEqual(['open']);
    expect(await reader.find('plum', { as_of })).toEqual(['open']);
    for (const path of ['hidden-since', 'hidden-then', 'purged']) {
      expect((await reader.fail('memory_read', { path, as_of })).code).toBe('not_found');
    }
  });

  test('has no trace of a page that is deleted or has expired', async () => {
    const { holdall, moment, call, fail, write, list, search } = await open({ database });
    const expires = toUtc(holdall.clock() + DAY);
    await write('open', 'plum jam');
    const alone = await search('plum jam');
    const gone = [
      await write('deleted', 'plum'),
      await write('edited', 'plum'),
      await write('expired', 'plum'),
      await write('extended', 'plum', { expires }),
    ];
    const as_of = moment();
    await write('edited', 'pear');
    await write('expired', 'pear', { expires });
    await write('extended', 'pear', { expires: toUtc(holdall.clock() + 9 * DAY) });
    await call('page_delete', { path: 'deleted' });
    await call('page_delete', { path: 'edited' });
    holdall.clock.advance(DAY);

    expect(await list({ as_of })).toEqual(['open']);
    expect(await search('plum jam', { as_of })).toEqual({ ...alone, as_of_exact: true });
    for (const address of gone.flatMap(({ path, id }) => [{ path }, { id }])) {
      expect((await fail('memory_read', { ...address, as_of })).code).toBe('not_found');
    }
    await call('page_restore', { id: gone[1].id });
    expect((await call('memory_read', { path: 'edited', as_of })).body).toBe('plum');
  });

  test('reaches every page of an import that was repeated with old dates', async () => {
    const { holdall, moment, call } = await open({ database });
    const imported = (n, body) => ({ path: `p${n}`, body, recorded_at: toUtc(holdall.clock()) });
    const pages = await storePages(
      holdall,
      numbered(140, (n) => imported(n, 'plum')),
    );
    const as_of = moment();
    await inStore(holdall, async ({ pageChanges }) => {
      for (const [n, page] of pages.entries()) {
        await pageChanges.replace(page, contentOf(imported(n, 'pear')));
      }
    });
    expect(await call('memory_list', { as_of })).toMatchObject({ total: 140, as_of_exact: true });
    expect((await call('memory_read', { path: 'p139', as_of })).body).toBe('plum');
  });
});

test.skipIf(!modelsFolder)(
  'finds by meaning what a page no longer says, and only then',
  async () => {
    const settings = { HOLDALL_EMBEDDER: '', HOLDALL_MODELS: modelsFolder };
    const { moment, call, write, search } = await open({ settings });
    await write('pet', 'Ann: We had soup for lunch today. My dog is terrified of thunderstorms.', {
      source: { session: 'one' },
    });
    await write('cat', 'The kitten hides from the rain.');
    const query = 'which animal gets scared in bad weather';
    const before = await search(query);
    const as_of = moment();
    await write('pet', 'Receipts go to the accountant.');
    await call('page_move', { path: 'cat', to: 'kitten' });
    expect(await search(query, { as_of })).toEqual({ ...before, as_of_exact: true });
    expect(pathsOf(await search(query))).toEqual(['kitten']);
  },
);

test('--as-of shows a page as it was', async () => {
  const { holdall, moment, write } = await open();
  await write('home', 'Porto');
  const then = moment();
  await write('home', 'Ghent');
  expect(await commandAt(holdall.place).ok('show', 'home', '--as-of', then)).toContain('Porto');
});
