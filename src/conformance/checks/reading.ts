import { nonsense } from '../client/scratch.ts';
import { check, type Run } from '../run.ts';
import { needed } from '../stops.ts';

const SAMPLE = 5;

/** A few pages to look at: one of the run's own if it may write, and some that were there before. */
export async function samplePages(run: Run) {
  const own = run.options.allowWrites && (await run.scratch.put().catch(() => undefined));
  const { pages } = await run.main.get('memory_list', { limit: SAMPLE });
  const paths = [...(own ? [own] : []), ...pages.slice(0, SAMPLE)].map(({ path }) => path);
  needed(paths.length > 0, 'needs a page in the context, or --allow-writes');
  const read = [];
  for (const path of paths) {
    read.push(await run.main.call('memory_read', { path }));
  }
  return read;
}

export const READING_CHECKS = [
  // `inspect` judges these answers, as it does all others.
  check(['MEM-04', 'MEM-10'], async (run) => {
    await samplePages(run);
  }),

  check(['TOOL-06', 'TOOL-07'], async (run) => {
    const { main } = run;
    const { features } = run.target.context;
    await main.call('context_brief');
    await main.call('memory_search', { query: nonsense() });
    if (features.includes('review')) {
      await main.call('review_list');
    }
    if (features.includes('partitions')) {
      await main.call('partition_list');
    }
  }),

  check(['TOOL-08', 'TOOL-09'], async (run) => {
    await run.main.get('memory_list', { limit: 1 });
    for (const [what, name, args, code] of [
      ['a missing page', 'memory_read', { path: nonsense() }, 'not_found'],
      ['a missing argument', 'memory_search', {}, 'invalid_input'],
      ['an argument of the wrong type', 'memory_list', { limit: 'many' }, 'invalid_input'],
    ] as const) {
      const outcome = await run.main.call(name, args);
      run.expect('TOOL-08', `${what} gives ${code}`, outcome.code === code, outcome.summary);
    }
  }),

  check(['TOOL-12'], async (run) => {
    await run.main.get('memory_list', { limit: 1 });
    const [path, id] = [nonsense(), nonsense()];
    for (const [what, args, code] of [
      ['an unknown id', { id }, 'not_found'],
      ['both path and id', { path, id }, 'invalid_input'],
      ['neither path nor id', {}, 'invalid_input'],
    ] as const) {
      const outcome = await run.main.call('memory_read', args);
      run.expect('TOOL-12', `${what} gives ${code}`, outcome.code === code, outcome.summary);
    }
  }),
];
