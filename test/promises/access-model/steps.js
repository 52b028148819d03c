// Each step does one thing to Holdall and to the model, and expects the two to agree.
import { expect } from 'vitest';
import { createBucket } from '../../../src/people/buckets/create.ts';
import { shareBucket } from '../../../src/people/buckets/manage.ts';
import { addDelegation, removeDelegation } from '../../../src/people/delegations.ts';
import { editGrant } from '../../../src/people/grant-changes.ts';
import { revokeGrant } from '../../../src/people/grants.ts';
import { removeMember, updateMember } from '../../../src/people/members.ts';
import { createToken } from '../../../src/people/tokens.ts';
import { OWNER } from './model.js';

const SCOPE_SETS = [
  'memory:read memory:write memory:review ext.page:write memory.sensitive:read memory.sensitive:write',
  'memory:read memory:write memory:review ext.page:write',
  'memory:read memory:write ext.page:write memory.sensitive:read',
  'memory:read memory:propose',
  'memory:read memory:review',
].map((set) => [...set.split(' '), 'audit:read']);

const ROLES = ['viewer', 'contributor', 'contributor', 'editor', 'editor', 'reviewer', null];

function membersOf({ model }, type = '') {
  return [...model.members]
    .filter(([id, status]) => status === 'active' && id.startsWith(type))
    .map(([id]) => id);
}

const others = (world) => membersOf(world).filter((id) => id !== OWNER);
const workingGrants = ({ model }) => model.grants.filter((grant) => model.works(grant));
const approvedPages = ({ model }) => model.pages.filter(({ state }) => state === 'approved');

function someLevels({ model, pick }) {
  if (pick([true, true, false])) {
    return undefined;
  }
  const chosen = [...model.buckets.keys()].map((name) => [
    name,
    pick(['read', 'propose', 'write', 'write', '']),
  ]);
  return Object.fromEntries(chosen.filter(([, level]) => level));
}

function toPartitions(levels) {
  return levels ? Object.entries(levels).map(([name, level]) => ({ name, level })) : null;
}

/** Mostly a grant that can see the thing, or few steps would get past a refusal. */
function pickGrant(world, suits) {
  const grants = workingGrants(world);
  const suited = grants.filter(suits);
  return world.pick(suited.length > 0 && world.pick([true, true, true, false]) ? suited : grants);
}

export async function join(world) {
  const id = `${world.pick(['human', 'human', 'agent'])}:${world.word()}`;
  await world.team.add(id);
  world.model.members.set(id, 'active');
}

export async function makeBucket(world) {
  const principal = world.pick(membersOf(world, 'human'));
  const { name } = await world.team.as(principal, createBucket, { label: world.word() });
  world.model.buckets.set(name, new Map([[principal, 'reviewer']]));
  world.owners.set(name, principal);
}

export async function share(world) {
  const name = world.pick([...world.model.buckets.keys()]);
  const [principal, role] = [world.pick(membersOf(world)), world.pick(ROLES)];
  if (world.owners.get(name) !== principal) {
    await world.team.asOwner(shareBucket, { name, principal, role });
    world.model.buckets.get(name).set(principal, role);
  }
}

/** One grant of the model is a token for each toolset. */
export async function grant(world) {
  const { model, team, pick } = world;
  const principal = pick(membersOf(world));
  const human = principal.startsWith('agent')
    ? pick([undefined, ...membersOf(world, 'human')])
    : undefined;
  if (human) {
    await team.asOwner(addDelegation, { agent: principal, human });
    model.delegations.add(`${principal} ${human}`);
  }
  const terms = {
    scopes: pick(SCOPE_SETS),
    levels: someLevels(world),
    needsReview: pick([false, false, false, true]),
  };
  const tokens = {};
  for (const toolset of ['chatgpt', 'plurality', 'genesys']) {
    tokens[toolset] = await team.asOwner(createToken, {
      name: world.word(),
      principal,
      on_behalf_of: human,
      toolset,
      scopes: terms.scopes,
      partitions: toPartitions(terms.levels),
      needs_review: terms.needsReview,
    });
  }
  model.grants.push({ principal, human, ...terms, tokens });
}

export async function narrow(world) {
  const chosen = world.pick(workingGrants(world));
  if (chosen) {
    chosen.levels = someLevels(world);
    for (const { grant } of Object.values(chosen.tokens)) {
      await world.team.asOwner(editGrant, {
        id: grant.id,
        partitions: toPartitions(chosen.levels),
      });
    }
  }
}

export async function revoke(world) {
  const chosen = world.pick(workingGrants(world));
  for (const { grant } of Object.values(chosen?.tokens ?? {})) {
    await world.team.asOwner(revokeGrant, { id: grant.id });
    chosen.ended = true;
  }
}

export async function endDelegation({ model, team, pick }) {
  const pair = pick([...model.delegations]);
  if (pair) {
    const [agent, human] = pair.split(' ');
    await team.asOwner(removeDelegation, { agent, human });
    model.delegations.delete(pair);
    model.endGrants((grant) => grant.principal === agent && grant.human === human);
  }
}

export async function suspendOrResume(world) {
  const { members } = world.model;
  const suspended = [...members.keys()].find((id) => members.get(id) === 'suspended');
  const [id, status] = suspended ? [suspended, 'active'] : [world.pick(others(world)), 'suspended'];
  if (id) {
    await world.team.asOwner(updateMember, { id, status });
    members.set(id, status);
  }
}

export async function remove(world) {
  const { model } = world;
  const id = world.pick(others(world));
  if (id) {
    await world.team.asOwner(removeMember, { id });
    model.members.set(id, 'removed');
    model.delegations = new Set(
      [...model.delegations].filter((pair) => !pair.split(' ').includes(id)),
    );
  }
}

function outcomeOf(result) {
  return result.error?.code ?? (result.applied ? 'applied' : 'proposed');
}

/** Pages differ in length and in how often they say "common", so that their scores do. */
function textWith(word, { pick }) {
  return `${word} ${'common '.repeat(pick([1, 2, 5]))}${pick(['', 'rare', 'filler filler rare'])}`;
}

export async function create(world) {
  const { model, pick } = world;
  const bucket = pick([...model.buckets.keys()]);
  const by = pickGrant(world, (grant) => model.may(grant, 'propose', bucket));
  if (!by) {
    return;
  }
  const [path, word, sensitive] = [world.word(), world.word(), pick([false, false, false, true])];
  const frontmatter = {
    title: 'Note',
    partition: bucket,
    sensitivity: sensitive ? 'sensitive' : 'normal',
  };

  const result = await world.call(by, 'memory_write', {
    path,
    body: textWith(word, world),
    frontmatter,
  });

  expect(world.tally('create', outcomeOf(result))).toBe(model.outcomeOfWrite(by, bucket));
  if (!result.error) {
    const page = {
      id: result.id,
      path,
      bucket,
      sensitive,
      word,
      state: result.applied ? 'approved' : 'proposed',
    };
    model.pages.push(page);
    if (result.revision) {
      model.proposals.push({
        revision: result.revision,
        page,
        bucket,
        word,
        by,
        isNew: true,
        state: 'proposed',
      });
    }
  }
}

function pickPageAndGrant(world) {
  const page = world.pick(approvedPages(world));
  const by = page && pickGrant(world, (grant) => world.model.sees(grant, page));
  return by ? { page, by } : {};
}

export async function rewrite(world) {
  const { page, by } = pickPageAndGrant(world);
  if (!page) {
    return;
  }
  const word = world.word();

  const result = await world.call(by, 'memory_write', {
    path: page.path,
    body: textWith(word, world),
  });

  expect(world.tally('rewrite', outcomeOf(result))).toBe(
    world.model.outcomeOfWrite(by, page.bucket, page),
  );
  if (result.applied) {
    Object.assign(page, { word, changes: (page.changes ?? 0) + 1 });
  } else if (result.revision) {
    const { revision } = result;
    world.model.proposals.push({
      revision,
      page,
      bucket: page.bucket,
      word,
      by,
      base: page.changes,
      state: 'proposed',
    });
  }
}

export async function move(world) {
  const { model } = world;
  const { page, by } = pickPageAndGrant(world);
  const to = page && world.pick([...model.buckets.keys()].filter((name) => name !== page.bucket));
  if (!to) {
    return;
  }

  const args = { path: page.path, mode: 'append', body: '', frontmatter: { partition: to } };
  const result = await world.call(by, 'memory_write', args);

  const isAllowed =
    model.outcomeOfWrite(by, page.bucket, page) === 'applied' && model.may(by, 'write', to);
  expect(world.tally('move', result.error ? 'refused' : outcomeOf(result))).toBe(
    isAllowed ? 'applied' : 'refused',
  );
  if (isAllowed) {
    Object.assign(page, { bucket: to, changes: (page.changes ?? 0) + 1 });
  }
}

export async function discard(world) {
  const { page, by } = pickPageAndGrant(world);
  if (!page) {
    return;
  }

  const result = await world.call(by, 'page_delete', { id: page.id });

  const isAllowed =
    by.scopes.includes('ext.page:write') &&
    world.model.outcomeOfWrite(by, page.bucket, page) === 'applied';
  expect(result.error === undefined).toBe(isAllowed);
  page.state = isAllowed ? 'deleted' : page.state;
}

export async function resolve(world) {
  const { model, pick } = world;
  const proposal = pick(model.proposals.filter(({ state }) => state === 'proposed'));
  const by =
    proposal && pickGrant(world, (grant) => model.may(grant, 'review', proposal.page.bucket));
  if (!by) {
    return;
  }
  const { page, revision, isNew } = proposal;
  const [verb, state] = pick([
    ['approve', 'approved'],
    ['approve', 'approved'],
    ['reject', 'rejected'],
  ]);

  const result = await world.call(by, 'review_resolve', { path: page.path, revision, verb });

  const [, expected] = [
    [!by.scopes.includes('memory:review'), 'forbidden'],
    [!model.seesProposal(by, proposal), 'not_found'],
    [!model.may(by, 'review', page.bucket), 'forbidden'],
    [verb === 'approve' && !isNew && proposal.base !== page.changes, 'conflict'],
    [true, state],
  ].find(([holds]) => holds);
  expect(world.tally('resolve', result.error?.code ?? result.state)).toBe(expected);
  if (expected === state) {
    proposal.state = state;
    page.state = isNew ? state : page.state;
  }
  if (expected === 'approved') {
    Object.assign(page, { word: proposal.word, changes: (page.changes ?? 0) + 1 });
  }
}
