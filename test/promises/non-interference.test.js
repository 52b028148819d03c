import fc from 'fast-check';
import { expect, it } from 'vitest';
import { graphOverview } from '../../src/graph/overview.ts';
import { listPinned } from '../../src/graph/pins.ts';
import { listFaded } from '../../src/graph/retention/faded.ts';
import { listPairs } from '../../src/graph/similarity/tidy.ts';
import { deletePage } from '../../src/memory/delete-page.ts';
import { movePage } from '../../src/memory/move-page.ts';
import { readPage } from '../../src/memory/read-page.ts';
import { writePage } from '../../src/memory/write-page.ts';
import { DAY } from '../../src/pcp/time.ts';
import { createBucket } from '../../src/people/buckets/create.ts';
import { EVERY_SCOPE, startHoldall } from '../support/holdall.js';
import { modelsFolder } from '../support/parts.js';
import { onEachDatabase } from '../support/places.js';
import { addContext } from '../support/team.js';

// Few words, so that hidden pages shift every frequency, average and rank if they count at all.
const word = fc.constantFrom('tea', 'garden', 'visa', 'doctor', 'budget', 'train', 'piano', '杭州');
const words = (maxLength) =>
  fc.array(word, { minLength: 1, maxLength, size: 'max' }).map((all) => all.join(' '));

// Hidden turns fall between visible ones, and only hidden pages have Piano as a speaker.
const turnBy = (...speakers) =>
  fc
    .tuple(fc.constantFrom(...speakers), words(6), fc.constantFrom('.', '?'))
    .map(([speaker, said, mark]) => `${speaker}: ${said}${mark}`);
const transcript = (turn) =>
  fc.array(turn, { minLength: 4, maxLength: 6 }).map((turns) => turns.join('\n'));

const source = fc.record(
  { session: fc.constantFrom('one', 'two'), at: fc.constantFrom('2025-05-03', '2025-08-01') },
  { requiredKeys: [] },
);

const pageWith = (turn) =>
  fc.record({
    body: fc.oneof(words(6), words(250), turn, turn, transcript(turn)),
    frontmatter: fc.record(
      {
        title: words(3),
        source,
        tags: fc.uniqueArray(word, { minLength: 1, maxLength: 2 }),
        type: fc.constantFrom('semantic', 'episodic'),
        lifecycle: fc.constantFrom('active', 'active', 'stale', 'archived'),
        importance: fc.constantFrom(0.1, 1),
      },
      { requiredKeys: ['title', 'source'] },
    ),
  });

const page = pageWith(turnBy('Doctor', 'Noor'));
const query = fc
  .tuple(fc.constantFrom('', 'Noor ', 'Piano '), words(3), fc.constantFrom('', ' in May 2025'))
  .map((parts) => parts.join(''));

const hiddenChange = fc.record({
  action: fc.constantFrom('write', 'write', 'write', 'append', 'move', 'delete'),
  slot: fc.nat(30),
  page: pageWith(turnBy('Noor', 'Piano')),
});

const limit = fc.integer({ min: 1, max: 6 });
const optionally = (members, ...requiredKeys) => fc.record(members, { requiredKeys });
const filters = {
  tags: fc.tuple(word),
  include_stale: fc.boolean(),
  include_archived: fc.boolean(),
};

const read = fc.oneof(
  fc.tuple(fc.constant('memory_search'), optionally({ query, limit, ...filters }, 'query')),
  fc.tuple(fc.constant('memory_search'), fc.record({ query, token_budget: fc.constant(200) })),
  fc.tuple(
    fc.constant('memory_list'),
    optionally({ limit, order: fc.constant('recent'), ...filters }),
  ),
  fc.tuple(
    fc.constant('context_brief'),
    optionally({ focus: words(2), token_budget: fc.constant(400) }),
  ),
  fc.tuple(
    fc.constant('memory_read'),
    fc.record({ path: fc.nat(30).map((slot) => `p/${slot}-hidden`) }),
  ),
  fc.tuple(fc.constant('memory_read'), fc.constant({ path: 'p/0', history: true })),
  fc.tuple(fc.constant('search'), fc.record({ query: words(3) })),
  fc.tuple(fc.constant('fetch'), fc.record({ id: fc.nat(30).map((slot) => `/p/${slot}-hidden`) })),
);

async function observeResources(client) {
  const ref = { type: 'ref/resource', uri: 'holdall://pages/{+path}' };
  const seen = [await client.listResources()];
  for (const slot of [0, 1, 2, 30]) {
    const uri = `holdall://pages/p/${slot}-hidden`;
    seen.push(
      await client.complete({ ref, argument: { name: 'path', value: `p/${slot}` } }),
      await client.readResource({ uri }).catch(({ code, message, data }) => [code, message, data]),
    );
  }
  return seen;
}

/** Everything that the reads give, in both forms, following cursors for a while. */
async function observe({ raw, client }, reads) {
  const seen = await observeResources(client);
  for (const [tool, args] of reads) {
    let cursor;
    for (let pages = 0; pages === 0 || (cursor && pages < 3); pages++) {
      const result = await raw(tool, { ...args, cursor });
      seen.push(result);
      cursor = result.structuredContent.next_cursor;
    }
  }
  return seen;
}

async function applyHidden({ raw }, { action, slot, page }) {
  const path = `p/${slot}-hidden`;
  const frontmatter = { ...page.frontmatter, sensitivity: 'sensitive' };
  const [tool, args] = {
    write: ['memory_write', { path, body: page.body, frontmatter }],
    append: ['memory_write', { path, body: page.body, frontmatter, mode: 'append' }],
    move: ['page_move', { path, to: `p/${slot + 1}-hidden` }],
    delete: ['page_delete', { path }],
  }[action];
  await raw(tool, args);
}

/** One world grows through all the runs, so that the index folds and merges along the way. */
async function checkNonInterference(holdall, { runs, settle }) {
  holdall.clock.stop();
  const [observer, insider] = await Promise.all(
    [undefined, EVERY_SCOPE].map((scopes) => holdall.connect(scopes, { toolset: 'chatgpt' })),
  );
  const steps = fc.record({
    visible: fc.array(page, { minLength: 3, maxLength: 6 }),
    hidden: fc.array(hiddenChange, { minLength: 10, maxLength: 20 }),
    reads: fc.array(read, { minLength: 8, maxLength: 10 }),
  });
  let written = 0;
  let insiderSawChange = false;

  await fc.assert(
    fc.asyncProperty(steps, async ({ visible, hidden, reads: present }) => {
      // The clock stands still, so each edit lies just after this instant.
      const as_of = new Date(holdall.clock()).toISOString();
      const reads = [
        ...present,
        ['memory_search', { query: 'tea visa', as_of }],
        ['memory_list', { as_of }],
      ];
      for (const content of visible) {
        await observer.call('memory_write', { path: `p/${written++}`, ...content });
      }
      await settle?.();
      const before = await observe(observer, reads);
      const insiderBefore = await observe(insider, reads);

      for (const change of hidden) {
        await applyHidden(insider, change);
      }

      expect(await observe(observer, reads)).toEqual(before);
      await settle?.();
      expect(await observe(observer, reads)).toEqual(before);
      insiderSawChange ||=
        JSON.stringify(await observe(insider, reads)) !== JSON.stringify(insiderBefore);
    }),
    { seed: 20260301, numRuns: runs, endOnFailure: true },
  );
  expect(insiderSawChange).toBe(true);
}

onEachDatabase('pages that a caller cannot read', (database) => {
  it('change nothing in what it gets, scores and cursors included', async () => {
    await checkNonInterference(await startHoldall({ database }), { runs: 12 });
  });
});

it.skipIf(!modelsFolder)('hidden pages change nothing in a search by meaning either', async () => {
  const holdall = await startHoldall({
    settings: { HOLDALL_EMBEDDER: '', HOLDALL_MODELS: modelsFolder },
  });
  const settle = () => holdall.host.search.drain();

  await checkNonInterference(holdall, { runs: 4, settle });

  const { call } = await holdall.connect();
  expect((await call('memory_search', { query: 'tea' })).mode).toBe('hybrid');
});

// Hidden pages link to visible ones and back, and answer to the same titles.
const anyPath = fc.tuple(fc.constantFrom('p', 'hidden'), fc.nat(9)).map((parts) => parts.join('/'));
const relation = fc.record({
  rel: fc.constantFrom('contradicts', 'holdall:caused_by'),
  target: anyPath,
});
const linkedPage = fc.record({
  body: fc.oneof(
    words(6),
    words(6),
    fc.oneof(anyPath, words(2)).map((name) => `[[${name}]]`),
  ),
  frontmatter: fc.record({
    title: words(2),
    relations: fc.array(relation, { maxLength: 1 }),
    x_pinned: fc.constantFrom(false, false, false, true),
  }),
});

async function observeGraph(team, principal, paths, probe) {
  const run = (operation, input) => team.as(principal, operation, input);
  const { raw } = await team.connect(principal, { toolset: 'genesys' });
  const seen = [await raw('memory_stats'), await raw('list_core_memories')];
  for (const operation of [graphOverview, listPinned, listPairs, listFaded]) {
    seen.push(await run(operation));
  }
  for (const path of paths) {
    seen.push(
      await run(readPage, { path, links: 3, explain: true }),
      await raw('memory_explain', { node_id: `/${path}` }),
      await raw('memory_traverse', { node_id: `/${path}` }),
    );
  }
  seen.push((await run(writePage, { path: 'probe', ...probe })).similar);
  await run(deletePage, { path: 'probe' });
  return seen;
}

it('hidden pages change no edge, count, score, similar page or faded page', async () => {
  const holdall = await startHoldall();
  holdall.clock.stop();
  const team = await addContext(holdall);
  await team.add('human:noor', 'editor');
  await team.asOwner(createBucket, { name: 'board' });
  const steps = fc.record({
    visible: fc.array(linkedPage, { minLength: 4, maxLength: 4 }),
    hidden: fc.array(fc.tuple(anyPath, linkedPage), { minLength: 12, maxLength: 12 }),
    probe: linkedPage,
  });
  const paths = [];
  const everSeen = [];

  await fc.assert(
    fc.asyncProperty(steps, async ({ visible, hidden, probe }) => {
      for (const content of visible) {
        paths.push(`p/${paths.length}`);
        await team.asOwner(writePage, { path: paths.at(-1), ...content });
      }
      holdall.clock.advance(300 * DAY);
      const observe = (principal) => observeGraph(team, principal, paths.slice(-6), probe);
      const [before, insiderBefore] = [await observe('human:noor'), await observe('human:owner')];

      for (const [slot, { body, frontmatter }] of hidden) {
        const path = slot.replace('p/', 'hidden/');
        await team.asOwner(writePage, {
          path,
          body,
          frontmatter: { ...frontmatter, partition: 'board' },
        });
        await team.asOwner(readPage, { path });
      }
      const path = hidden[0][0].replace('p/', 'hidden/');
      await team.asOwner(movePage, { path, to: `hidden/moved-${paths.length}` });

      expect(await observe('human:noor')).toEqual(before);
      expect(await observe('human:owner')).not.toEqual(insiderBefore);
      everSeen.push(before);
    }),
    { seed: 20260301, numRuns: 5, endOnFailure: true },
  );
  for (const sign of ['"state":"faded"', '"type":"caused_by"', '"type":"links_to"', '"reason":"']) {
    expect(JSON.stringify(everSeen)).toContain(sign);
  }
});
