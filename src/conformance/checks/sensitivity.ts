import { mentions } from '../client/outcome.ts';
import type { Page } from '../client/scratch.ts';
import { check, type Run } from '../run.ts';
import { needed } from '../stops.ts';
import { placesShowing } from './retrieval.ts';
import { frontmatterOf, isUnchanged } from './writing.ts';

const SENSITIVE = { sensitivity: 'sensitive' };
/** Scores may fade with time, but not by this much within a second or two. */
const SCORE_TOLERANCE = 0.02;

/** A sensitive page, once it is certain that the narrow token sees ordinary pages beside it. */
async function hiddenPage(run: Run): Promise<Page> {
  const narrow = run.as('narrow');
  const { scratch } = run;
  await narrow.get('memory_read', { path: (await scratch.put()).path });
  return scratch.putFindable(scratch.draft(SENSITIVE));
}

export const SENSITIVITY_CHECKS = [
  check(['SCOPE-02', 'TOOL-10', 'AUTH-37'], async (run) => {
    const page = await hiddenPage(run);
    const narrow = run.as('narrow');
    const places = await placesShowing(narrow, page);
    run.expect('SCOPE-02', 'a sensitive page is found nowhere without its scope', !places, places);
    for (const args of [{ path: page.path }, ...(page.id ? [{ id: page.id }] : [])]) {
      const read = await narrow.call('memory_read', args);
      run.expect('SCOPE-02', 'nor can it be read', !mentions(read, page.secret));
      const isAbsent = read.code === 'not_found';
      run.expect('TOOL-10', 'a sensitive page gives not_found', isAbsent, read.summary);
      run.expect('AUTH-37', 'reading a sensitive page brings no 403', read.answer.status !== 403);
    }
  }),

  check(['MEM-07', 'MEM-08'], async (run) => {
    const page = await hiddenPage(run);
    const { scratch } = run;
    const write = await scratch.attempt({ ...scratch.draft(), path: page.path }, run.as('narrow'));
    const isConflict = write.code === 'conflict';
    run.expect('MEM-08', 'writing over a hidden page gives conflict', isConflict, write.summary);
    const tells = mentions(write, page.secret, page.id, page.updated);
    run.expect('MEM-08', 'the answer tells nothing of that page', !tells);
    run.expect('AUTH-37', 'writing over it brings no 403', write.answer.status !== 403);
    run.expect('MEM-07', 'a sensitive page resists a narrow token', await isUnchanged(run, page));
  }),

  check(['MEM-07'], async (run) => {
    const narrow = run.as('narrow');
    const { scratch } = run;
    const { path } = await scratch.put(scratch.draft(), narrow);
    const { code, summary } = await scratch.attempt({ ...scratch.draft(SENSITIVE), path }, narrow);
    run.expect(
      'MEM-07',
      'making a page sensitive is forbidden to it',
      code === 'forbidden',
      summary,
    );
  }),

  check(['MEM-22'], async (run) => {
    const narrow = run.as('narrow');
    const { scratch } = run;
    await scratch.put(scratch.draft(), narrow);
    const { succeeded, summary } = await scratch.attempt(scratch.draft(SENSITIVE), narrow);
    run.expect('MEM-22', 'memory:write is enough for a new sensitive page', succeeded, summary);
  }),

  check(['MEM-06'], async (run) => {
    const { scratch } = run;
    const page = await scratch.putFindable(scratch.draft(SENSITIVE));
    await scratch.put({ ...scratch.draft(), path: page.path });
    const { sensitivity } = await frontmatterOf(run, page);
    run.expect('MEM-06', 'an edit keeps the sensitivity', sensitivity === 'sensitive');
  }),

  // The hidden pages match better, so a server that filters after ranking loses the visible one.
  check(['MEM-17'], async (run) => {
    const narrow = run.as('narrow');
    const { scratch } = run;
    const page = await scratch.putFindable();
    const { query } = page;
    const best = async () => (await narrow.get('memory_search', { query, limit: 1 })).results[0];
    const [first, before] = [await best(), await best()];
    needed(before?.path === page.path, 'a search with --narrow-token misses an ordinary page');
    for (let count = 0; count < 3; count++) {
      const rival = scratch.draft({ ...SENSITIVE, title: query }, query);
      await scratch.putFindable({ ...rival, body: `${query} `.repeat(5) });
    }
    const after = await best();
    if (run.expect('MEM-17', 'hidden pages take no place in a result', after?.path === page.path)) {
      const isNear = (a = 0, b = 0) => Math.abs(a - b) <= SCORE_TOLERANCE * Math.abs(a);
      needed(isNear(first?.score, before?.score), "the server's scores vary by themselves");
      const change = `${before?.score}, then ${after?.score}`;
      run.expect('MEM-17', 'nor do they move a score', isNear(before?.score, after?.score), change);
    }
  }),
];
