// Looks at Holdall through everything that one grant has, and holds it against the model.
import { expect } from 'vitest';
import { postMcp, toolCall } from '../../support/mcp-client.js';

const sorted = (items, member) => items.map((item) => item[member]).sort();

export async function observe(world, grant) {
  const { model, team } = world;
  if (!model.works(grant)) {
    for (const { token } of Object.values(grant.tokens)) {
      expect((await postMcp(team.url, token, toolCall('memory_list'))).status).toBe(401);
    }
    world.tally('observe', 'ended');
    return;
  }

  const heard = [];
  async function ask(toolset, message) {
    const answer = await (await postMcp(team.url, grant.tokens[toolset].token, message)).json();
    heard.push(JSON.stringify(answer));
    return answer.result ?? answer;
  }
  const view = {
    pages: model.pages.filter((page) => model.sees(grant, page)),
    proposals: model.proposals.filter((proposal) => model.seesProposal(grant, proposal)),
    buckets: [...model.buckets.keys()].filter((name) => model.knows(grant, name)).sort(),
  };

  await observeTools(
    world,
    view,
    async (name, args) => (await ask('chatgpt', toolCall(name, args))).structuredContent,
  );
  await observeResources(world, view, (method, params) => ask('chatgpt', { method, params }));
  await observePlurality(
    world,
    grant,
    view,
    async (name, args) => (await ask('plurality', toolCall(name, args))).content[0].text,
  );
  await observeGenesys(world, view, async (name, args) => {
    const answer = await (
      await postMcp(team.url, grant.tokens.genesys.token, toolCall(name, args))
    ).json();
    // A failure repeats the node_id that was sent.
    const { node_id: _, ...told } = answer.result.structuredContent;
    heard.push(JSON.stringify(told));
    return told;
  });
  if (!model.readsWholeLog(grant)) {
    const { entries } = (await ask('chatgpt', toolCall('audit_list', { limit: 100 })))
      .structuredContent;
    for (const entry of entries) {
      expect([entry.principal, entry.on_behalf_of]).toContain(grant.human ?? grant.principal);
    }
  }

  const everything = heard.join('\n');
  for (const secret of secretsFrom(model, view)) {
    expect(everything.includes(secret), `${secret} must stay hidden`).toBe(false);
  }
}

function secretsFrom(model, { pages, proposals, buckets }) {
  const known = new Set([...pages, ...proposals.map(({ page }) => page)]);
  const hiddenPages = model.pages.filter((page) => !known.has(page));
  const hiddenProposals = model.proposals.filter((other) => !proposals.includes(other));
  return [
    ...hiddenPages.flatMap(({ id, path, word }) => [id, path, word]),
    ...hiddenProposals
      .filter(({ state }) => state !== 'approved')
      .flatMap(({ word, revision }) => [word, revision]),
    ...[...model.buckets.keys()].filter((name) => name !== 'default' && !buckets.includes(name)),
  ];
}

async function observeTools(world, { pages, proposals, buckets }, call) {
  const paths = sorted(pages, 'path');
  const listed = await call('memory_list', { limit: 100 });
  expect([sorted(listed.pages, 'path'), listed.total]).toEqual([paths, paths.length]);
  expect(sorted((await call('context_brief', { token_budget: 20_000 })).memory, 'path')).toEqual(
    paths,
  );
  expect(sorted((await call('partition_list')).partitions, 'name')).toEqual(buckets);

  // Whoever sees the same pages gets the same scores, whatever else is stored by then.
  const { results } = await call('memory_search', { query: 'common rare', limit: 100 });
  expect(sorted(results, 'path')).toEqual(paths);
  const scores = Object.fromEntries(results.map(({ path, score }) => [path, score]));
  const seen = sorted(pages, 'word').join();
  if (world.scores.has(seen) && pages.length > 1) {
    expect(scores).toEqual(world.scores.get(seen));
    world.tally('scores', 'compared');
  }
  world.scores.set(seen, scores);

  const pending = proposals.filter(({ state }) => state === 'proposed');
  expect(sorted((await call('review_list', { limit: 100 })).items, 'revision')).toEqual(
    sorted(pending, 'revision'),
  );
  const withProposed = await call('memory_list', { limit: 100, include_review: ['proposed'] });
  expect(withProposed.total).toBe(pages.length + pending.filter(({ isNew }) => isNew).length);

  await call('search', { query: 'common' });
  const absent = await call('memory_read', { id: 'pg_absent' });
  for (const page of [world.pick(world.model.pages), world.pick(pages)].filter(Boolean)) {
    const read = await call('memory_read', { id: page.id });
    const fetched = await call('fetch', { id: page.id });
    if (pages.includes(page)) {
      expect([read.body, fetched.text]).toEqual([expect.stringContaining(page.word), read.body]);
      expect(read.pending_revisions).toBe(
        pending.filter((proposal) => proposal.page === page).length,
      );
    } else {
      expect([read, fetched]).toEqual([absent, absent]);
    }
  }
}

async function observeResources(world, { pages }, request) {
  const { resources } = await request('resources/list');
  const uris = pages.map(({ path }) => `holdall://pages/${path}`);
  expect(sorted(resources, 'uri')).toEqual(uris.sort());

  const page = world.pick(pages);
  if (page) {
    const { contents } = await request('resources/read', { uri: `holdall://pages/${page.path}` });
    expect(contents[0].text).toContain(page.word);
  }
}

async function observePlurality(world, grant, { pages, buckets }, call) {
  const overview = await call('get_user_memory_buckets');
  await call('search_memory', { query: 'common', k: 50 });
  const bucket = world.pick(buckets.filter((name) => world.model.may(grant, 'read', name)));
  if (bucket) {
    expect(overview).toContain(bucket);
    const items = await call('list_items_in_memory_bucket', { profile_id: bucket });
    const inBucket = pages.filter((page) => page.bucket === bucket);
    expect([...new Set(items.match(/pg_\w+/g))].sort()).toEqual(sorted(inBucket, 'id'));
  }
  const page = world.pick(world.model.pages);
  if (page) {
    const text = await call('read_context', { context_id: page.id });
    expect(text).toMatch(pages.includes(page) ? page.word : /^Error/);
  }
}

async function observeGenesys(world, { pages }, call) {
  const ids = sorted(pages, 'id');
  const { results } = await call('memory_recall', { query: 'common', k: 100 });
  expect(sorted(results, 'id')).toEqual(ids);
  expect((await call('memory_stats')).nodes).toBe(ids.length);

  const page = world.pick(world.model.pages);
  if (page && pages.includes(page)) {
    const { nodes } = await call('memory_traverse', { node_id: page.id });
    expect(ids).toEqual(expect.arrayContaining(sorted(nodes, 'id')));
  } else if (page) {
    const answers = await Promise.all(
      [page.id, 'pg_absent'].map((node_id) => call('memory_explain', { node_id })),
    );
    expect(answers[0]).toEqual(answers[1]);
  }
}
