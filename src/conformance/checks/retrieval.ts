import type { JsonObject } from '../../pcp/json.ts';
import { DAY, toUtc } from '../../pcp/time.ts';
import type { Caller } from '../client/caller.ts';
import { mentions } from '../client/outcome.ts';
import type { Draft } from '../client/scratch.ts';
import { check } from '../run.ts';
import { frontmatterOf } from './writing.ts';

const EVERYTHING = { include_stale: true, include_archived: true };

/** Which of the three ways of finding pages show anything of this one. `more` widens two of them. */
export async function placesShowing(caller: Caller, page: Draft, more: JsonObject = {}) {
  const prefix = page.path.slice(0, -1);
  const places = [];
  for (const [name, args] of [
    ['memory_search', { query: page.query, ...more }],
    ['memory_list', { prefix, ...more }],
    ['context_brief', { focus: page.query }],
  ] as const) {
    const outcome = await caller.call(name, args);
    caller.valueOf(name, outcome);
    places.push(...(mentions(outcome, page.path, page.secret) ? [name] : []));
  }
  return places.join(', ');
}

export const RETRIEVAL_CHECKS = [
  check(['MEM-11'], async (run) => {
    const { scratch, main } = run;
    const valid_until = toUtc(run.http.now() - 30 * DAY).slice(0, 10);
    const page = await scratch.putFindable(scratch.draft({ valid_until, lifecycle: 'active' }));
    const { results } = await main.get('memory_search', { query: page.query, ...EVERYTHING });
    const { memory } = await main.get('context_brief', { focus: page.query });
    const shown = [...results, ...memory].filter(({ path }) => path === page.path);
    const isDated = shown.every((summary) => summary.valid_until?.startsWith(valid_until));
    run.expect('MEM-11', 'an outdated page is shown with its valid_until', isDated);
    const { lifecycle = 'active' } = await frontmatterOf(run, page);
    run.expect('MEM-11', 'its lifecycle stays as written', lifecycle === 'active', `${lifecycle}`);
  }),

  check(['MEM-18'], async (run) => {
    const { scratch, main } = run;
    const archived = await scratch.putFindable(scratch.draft({ lifecycle: 'archived' }));
    const places = await placesShowing(main, archived);
    run.expect('MEM-18', 'an archived page is left out unless asked for', !places, places);

    const current = await scratch.putFindable();
    const stale = await scratch.putFindable(scratch.draft({ lifecycle: 'stale' }, current.query));
    const search = await main.probe('memory_search', { query: current.query });
    run.expect('MEM-18', 'a stale page gives way to a current one', !mentions(search, stale.path));
  }),

  check(['MEM-18', 'ERA-07'], async (run) => {
    const { scratch, main } = run;
    const page = await scratch.putFindable();
    await scratch.expire(page);
    const places = await placesShowing(main, page, EVERYTHING);
    run.expect(['MEM-18', 'ERA-07'], 'an expired page is found nowhere', !places, places);
    const { code, summary } = await main.call('memory_read', { path: page.path });
    run.expect('ERA-07', 'reading it gives not_found', code === 'not_found', summary);
  }),

  check(['MEM-19'], async (run) => {
    const { scratch, main } = run;
    const page = await scratch.putFindable();
    const searchAt = (as_of: unknown) => main.call('memory_search', { query: page.query, as_of });
    const early = await searchAt(toUtc(run.http.now() - DAY));
    run.expect('MEM-19', 'as_of is accepted', early.succeeded, early.summary);
    run.expect('MEM-19', 'a page is not found before it existed', !mentions(early, page.path));

    const { updated } = await frontmatterOf(run, page);
    const edit = await scratch.put({ ...scratch.draft({}, page.query), path: page.path });
    // A coarse clock can give both versions one time.
    if ((await frontmatterOf(run, page)).updated !== updated) {
      const then = await searchAt(updated);
      const { as_of_exact } = main.valueOf('memory_search', then);
      const isHonest = as_of_exact === false || !mentions(then, edit.secret);
      run.expect('MEM-19', 'a later version comes only with as_of_exact: false', isHonest);
    }
  }),
];
