import { expect, it } from 'vitest';
import { writePage } from '../../src/memory/write-page.ts';
import { DATA_NOTICE } from '../../src/pcp/framing.ts';
import { createBucket } from '../../src/people/buckets/create.ts';
import { searchMemory } from '../../src/search/find-pages.ts';
import { startHoldall } from '../support/holdall.js';
import { signaturesOf } from '../support/mcp-client.js';
import { onEachDatabase } from '../support/places.js';
import { addContext } from '../support/team.js';

const toolset = 'genesys';
const keysOf = (object) =>
  Object.keys(object)
    .filter((key) => key !== 'notice')
    .sort();
const words = (text) => text.split(' ').sort();
const idsOf = ({ results }) => results.map(({ id }) => id);

/** As a script reads a result: JSON in one text block, and never an MCP error. */
function asJson({ raw, client }) {
  async function ask(name, args) {
    const { content, structuredContent, isError } = await raw(name, args);
    expect(isError).toBeFalsy();
    expect(content.map(({ text }) => JSON.parse(text))).toEqual([structuredContent]);
    return structuredContent;
  }
  async function store(content, more) {
    const stored = await ask('memory_store', { content, ...more });
    expect(stored.status, stored.error).toBe('stored');
    return stored.node_id;
  }
  const recall = async (query) => idsOf(await ask('memory_recall', { query }));
  return { ask, store, recall, client };
}

async function start(terms) {
  const holdall = await startHoldall();
  return { holdall, ...asJson(await holdall.connectWith({ toolset, ...terms })) };
}

it("lists Genesys's thirteen tools under the default grant, with their arguments", async () => {
  const { client } = await start();
  expect(await signaturesOf(client)).toEqual([
    'memory_store(content, source_session=, related_to=null, related=null, category=null, visibility=private, org_id=null)',
    'memory_amend(node_id, content, reason=null)',
    'memory_recall(query, k=10, max_results=null, verbosity=full)',
    'memory_search(query, filters=null, k=10)',
    'memory_traverse(node_id, depth=2, edge_types=null)',
    'memory_explain(node_id)',
    'pin_memory(node_id)',
    'unpin_memory(node_id)',
    'list_core_memories(category=null)',
    'delete_memory(node_id)',
    'memory_stats()',
    'set_core_preferences(auto=null, approval=null, excluded=null)',
    'promote_to_org(node_id, org_id, action=keep_private, dry_run=false)',
  ]);
});

it("stores, recalls, traverses and explains, with Genesys's keys, over the same pages", async () => {
  const { ask, store, holdall } = await start();
  const storm = await store('A storm hit the coast.');
  const roof = await store('The roof leaks.', { related_to: [storm] });
  const bill = await store('The bill came.', {
    related: [{ id: roof, type: 'temporal_sequence' }],
  });
  expect(await store('The roof leaks.', { related_to: [storm] })).toBe(roof);
  expect((await holdall.asOwner(searchMemory, { query: 'roof' })).results).toMatchObject([
    { id: roof },
  ]);

  const recalled = await ask('memory_recall', { query: 'roof', k: 1000 });
  expect(recalled).toMatchObject({ notice: DATA_NOTICE, query: '', count: 1 });
  expect(recalled.results[0]).toMatchObject({
    content: 'The roof leaks.',
    causal_basis: [{ id: storm }],
  });
  expect(keysOf(recalled.results[0])).toEqual(
    words(
      'id content summary status score decay_score activation created_at is_core causal_basis causal_chain',
    ),
  );
  const concise = await ask('memory_recall', { query: 'roof', verbosity: 'concise' });
  expect(keysOf(concise.results[0])).toEqual(words('id summary status score activation is_core'));

  const around = await ask('memory_traverse', { node_id: storm });
  expect(around).toMatchObject({ start_node: storm, depth: 2, count: 3, edge_count: 2 });
  expect(around.edges).toMatchObject([
    { source: roof, target: storm, type: 'caused_by', weight: 1 },
    { source: bill, target: roof, type: 'temporal_sequence' },
  ]);
  expect((await ask('memory_traverse', { node_id: storm, edge_types: ['caused_by'] })).count).toBe(
    2,
  );

  const explained = await ask('memory_explain', { node_id: roof });
  expect(explained).toMatchObject({
    reactivation_count: 3,
    upstream_count: 1,
    downstream_count: 0,
    edge_count: 2,
    is_orphan: false,
  });
  expect(keysOf(explained)).toEqual(
    words(
      'node_id summary status decay_score activation score_model stability causal_weight ' +
        'reactivation_count reactivation_pattern pinned is_orphan upstream_count ' +
        'downstream_count edge_count edges removal_impact',
    ),
  );
  expect(await ask('memory_stats')).toEqual({ nodes: 3, edges: 2, max_causal_weight: 1 });
});

it('follows causes back, but not through a memory that it cannot read', async () => {
  const { ask, store, holdall } = await start();
  const storm = await store('A storm hit the coast.');
  const roof = await store('The roof leaks.', { related_to: [storm] });
  await store('The bill came.', {
    related_to: [roof],
    related: [{ id: roof, type: 'derived_from' }],
  });
  const recallBill = async () => (await ask('memory_recall', { query: 'bill' })).results[0];
  expect(await recallBill()).toMatchObject({
    causal_basis: [{ id: roof }],
    causal_chain: [{ id: roof }, { id: storm }],
  });

  const [{ path }] = (await holdall.asOwner(searchMemory, { query: 'roof' })).results;
  await holdall.asOwner(writePage, {
    path,
    body: 'Mended.',
    frontmatter: { sensitivity: 'sensitive' },
  });
  expect(await recallBill()).not.toHaveProperty('causal_chain');
});

it.each(['memory_recall', 'memory_search'])('%s marks weak and outdated hits', async (tool) => {
  const { ask, holdall } = await start();
  const frontmatter = { title: 'Lease', valid_until: '2020-01-01' };
  await holdall.asOwner(writePage, { path: 'lease', body: 'The flat is rented.', frontmatter });
  const [good] = (await ask(tool, { query: 'flat' })).results;
  expect(good.valid_until).toBe('2020-01-01');
  expect(good).not.toHaveProperty('low_confidence');
  const { results } = await ask(tool, { query: 'flat bicycle tyre repair' });
  expect(results).toMatchObject([{ low_confidence: true }]);
});

it('reports a possible conflict, and amends back and forth', async () => {
  const { ask, store, recall } = await start();
  const porto = await store('I live in Porto.', { category: 'location' });
  const clash = await ask('memory_store', { content: 'I live in Lyon.' });
  expect(clash.possible_conflicts).toEqual([{ id: porto, summary: 'I live in Porto.' }]);
  expect(await ask('delete_memory', { node_id: clash.node_id })).toMatchObject({
    status: 'deleted',
  });

  const amendment = { node_id: porto, content: 'I live in Ghent.', reason: 'Moved.' };
  const amended = await ask('memory_amend', amendment);
  expect(amended).toEqual({ node_id: expect.any(String), supersedes: porto, status: 'amended' });
  expect(await ask('memory_amend', amendment)).toEqual(amended);
  expect(await recall('live')).toEqual([amended.node_id]);
  const dormant = await ask('memory_search', { query: '', filters: { status: ['dormant'] } });
  expect(dormant.results).toMatchObject([{ id: porto, superseded_by: amended.node_id }]);

  const back = await ask('memory_amend', { node_id: amended.node_id, content: 'I live in Porto.' });
  expect(await recall('live')).toEqual([back.node_id]);
});

it('pins by hand and by preference, and filters before it counts to k', async () => {
  const { ask, store, holdall } = await start();
  await ask('set_core_preferences', { auto: ['family', 'work'] });
  expect(await ask('set_core_preferences', { excluded: ['work'] })).toEqual({
    status: 'updated',
    preferences: { auto: ['family', 'work'], approval: [], excluded: ['work'] },
  });
  const sister = await store('My sister is Noor.', { category: 'family' });
  holdall.clock.advance(1000);
  const job = await store('I teach.', { category: 'work' });
  const core = async (args) =>
    (await ask('list_core_memories', args)).core_memories.map(({ id }) => id);
  const search = async (filters) => idsOf(await ask('memory_search', { query: '', filters, k: 1 }));

  expect(await core()).toEqual([sister]);
  expect([
    await search(),
    await search({ entity: 'noor' }),
    await search({ status: ['core'] }),
  ]).toEqual([[job], [sister], [sister]]);
  expect(await search({ status: ['dormant'] })).toEqual([]);
  expect(await ask('pin_memory', { node_id: job })).toEqual({
    node_id: job,
    status: 'pinned',
    new_status: 'core',
  });
  expect(await core({ category: 'work' })).toEqual([job]);
  expect((await ask('unpin_memory', { node_id: sister })).new_status).toBe('active');
  expect((await ask('memory_stats')).nodes).toBe(2);
});

it('answers a failure in JSON, and saves nothing of it', async () => {
  const { ask } = await start();
  expect(await ask('memory_explain', { node_id: 'pg_none' })).toEqual({
    error: expect.stringMatching(/^not_found/),
    retryable: false,
    node_id: 'pg_none',
  });
  for (const args of [{ content: ' ' }, { related_to: ['pg_none'] }, { visibility: 'org' }]) {
    expect(await ask('memory_store', { content: 'Text.', ...args })).toHaveProperty('error');
  }
  expect((await ask('memory_stats')).nodes).toBe(0);
});

async function startTeam(database) {
  const team = await addContext(await startHoldall({ database }));
  await team.add('human:noor', 'editor');
  const connect = async (principal, terms) =>
    asJson(await team.connect(principal, { toolset, ...terms }));
  const noor = await connect('human:noor');
  const cause = await noor.store('Secretly, the vendor was late.');
  const decision = await noor.store('We changed vendor.', { related_to: [cause] });
  const promote = (more) =>
    noor.ask('promote_to_org', { node_id: decision, org_id: 'team', ...more });
  return { team, connect, noor, owner: await connect('human:owner'), cause, decision, promote };
}

onEachDatabase('in a team', (database) => {
  it('a memory is private until it is promoted, and its private links stay unseen', async () => {
    const { team, noor, owner, cause, decision, promote } = await startTeam(database);
    const plan = { nodes_promoted: [decision], nodes_skipped: [cause], edges_deleted: [] };
    expect(await promote({ dry_run: true })).toMatchObject({ ...plan, status: 'dry_run' });
    expect(await owner.recall('vendor')).toEqual([]);

    expect(await promote()).toMatchObject({ ...plan, status: 'promoted' });
    expect(await owner.recall('vendor')).toEqual([decision]);
    expect((await owner.ask('memory_traverse', { node_id: decision })).edges).toEqual([]);
    expect((await noor.ask('memory_traverse', { node_id: decision })).edges).toHaveLength(1);
    const { call } = await team.connect('human:owner');
    expect(JSON.stringify(await call('memory_read', { id: decision }))).not.toMatch(/secretly/i);
  });
});

it('promotes linked memories too, or cuts the links to them', async () => {
  const all = await startTeam();
  await all.promote({ action: 'promote_all' });
  expect(await all.owner.ask('memory_stats')).toMatchObject({ nodes: 2, edges: 1 });

  const cut = await startTeam();
  await cut.noor.store('I regret it.', { related_to: [cut.decision] });
  expect((await cut.promote({ action: 'delete_links' })).edges_deleted).toHaveLength(2);
  expect(await cut.noor.ask('memory_stats')).toMatchObject({ nodes: 3, edges: 0 });
  expect(await cut.owner.ask('memory_stats')).toMatchObject({ nodes: 1 });
});

it('never puts a private memory in a shared bucket, or promotes without the right', async () => {
  const { team, connect, owner, promote } = await startTeam();
  const limited = await connect('human:noor', {
    partitions: [{ name: 'default', level: 'write' }],
  });
  expect((await limited.ask('memory_store', { content: 'Mine.' })).error).toMatch(/^forbidden/);

  await team.asOwner(createBucket, { name: 'board' });
  expect(await promote({ org_id: 'board' })).toEqual(await promote({ org_id: 'absent' }));

  await team.add('human:sam', 'contributor');
  const sam = await connect('human:sam');
  const node_id = await sam.store('An idea.');
  expect((await sam.ask('promote_to_org', { node_id, org_id: 'team' })).error).toMatch(
    /^forbidden/,
  );
  expect((await sam.ask('memory_store', { content: 'An idea.', visibility: 'org' })).status).toBe(
    'proposed',
  );
  expect((await owner.ask('memory_stats')).nodes).toBe(0);
});
