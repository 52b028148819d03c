import { expect, it } from 'vitest';
import { listAudit } from '../../src/people/audit.ts';
import { createBucket } from '../../src/people/buckets/create.ts';
import { listGrants } from '../../src/people/grants.ts';
import { listMembers } from '../../src/people/members.ts';
import { deleteContext, resumeContext, suspendContext } from '../../src/people/operator.ts';
import { statusWith } from '../oauth/flow.js';
import { commandAt } from '../support/command.js';
import { startHoldall } from '../support/holdall.js';
import { postMcp } from '../support/mcp-client.js';
import { expectValidPcp } from '../support/pcp-schemas.js';
import { onEachDatabase } from '../support/places.js';
import { queryDirectly } from '../support/stored-data.js';
import { addContext } from '../support/team.js';

const scopes = ['memory:read', 'memory:write', 'audit:read'];
const PAGE = { path: 'plans', body: 'Marmalade ships in May.' };
const getJson = async (url) => (await fetch(url)).json();

async function tablesNaming(place, id) {
  const listTables = place.HOLDALL_DATABASE_URL
    ? 'SELECT tablename AS name FROM pg_tables WHERE schemaname = current_schema()'
    : "SELECT name FROM sqlite_master WHERE type = 'table'";
  const naming = [];
  for (const { name } of await queryDirectly(place, listTables)) {
    if (JSON.stringify(await queryDirectly(place, `SELECT * FROM ${name}`)).includes(id)) {
      naming.push(name);
    }
  }
  return naming;
}

onEachDatabase('many contexts', (database) => {
  it('a token of one gets 401 at another, and nothing in one names another', async () => {
    const holdall = await startHoldall({ database });
    const team = await addContext(holdall);
    const other = await addContext(holdall, { handle: 'zebra', organization: 'Quagga Ltd' });
    const there = await other.connect('owner', { scopes });
    const { id } = await there.call('memory_write', PAGE);
    const here = await team.connect('owner', { scopes });
    for (const url of [holdall.url, `${holdall.origin}/c/me/mcp`, other.url]) {
      expect(await statusWith(url, here.token)).toBe(401);
    }
    expect(await statusWith(team.url, await holdall.newToken())).toBe(401);

    expect((await here.fail('memory_read', { id })).code).toBe('not_found');
    const seen = JSON.stringify([
      here.client.getInstructions(),
      await here.client.listTools(),
      await here.client.listResources(),
      await here.raw('context_brief'),
      await here.raw('memory_search', { query: 'marmalade' }),
      await here.raw('memory_read', { path: PAGE.path }),
      await here.raw('audit_list'),
      await (await postMcp(team.url, there.token, { method: 'tools/list' })).text(),
      await getJson(`${holdall.origin}/c/team/.well-known/pcp.json`),
      ...(await Promise.all(
        [team, holdall].flatMap(({ asOwner }) => [
          asOwner(listMembers),
          asOwner(listGrants),
          asOwner(listAudit),
        ]),
      )),
    ]);
    expect(seen).not.toMatch(new RegExp(`zebra|quagga|marmalade|${other.id}|${id}`, 'i'));
  });

  it('a suspended one serves nothing, and a deleted one leaves only its handle', async () => {
    const holdall = await startHoldall({ database });
    const { host, origin, place } = holdall;
    const team = await addContext(holdall);
    await team.add('ana', 'editor');
    await team.asOwner(createBucket, { name: 'design' });
    const ana = await team.connect('ana', { scopes });
    await ana.call('memory_write', PAGE);
    await ana.call('memory_propose', { path: 'idea', body: 'Quince next.' });

    await suspendContext(host, 'team');
    expect(await statusWith(team.url, ana.token)).toBe(404);
    expect(await host.gate.byToken(ana.token)).toBeUndefined();
    expect((await fetch(`${origin}/c/team/.well-known/pcp.json`)).status).toBe(404);
    await resumeContext(host, 'team');
    expect(await statusWith(team.url, ana.token)).toBe(200);
    const { entries } = await team.asOwner(listAudit, { principal: 'service:operator' });
    expect(entries.map(({ action }) => action)).toEqual(['context.resume', 'context.suspend']);

    expect(await tablesNaming(place, team.id)).toEqual(
      expect.arrayContaining(['pages', 'audit_entries']),
    );
    await deleteContext(host, 'team');
    expect(await tablesNaming(place, team.id)).toEqual([]);
    await expect(addContext(holdall)).rejects.toMatchObject({ code: 'conflict' });
    await expect(deleteContext(host, 'me')).rejects.toMatchObject({ code: 'conflict' });
    expect(await statusWith(holdall.url, await holdall.newToken())).toBe(200);
  });
});

it('describes the host at the origin, and each context at its own address', async () => {
  const holdall = await startHoldall();
  const { origin } = holdall;
  const team = await addContext(holdall, { organization: 'Example Ltd' });

  const root = await getJson(`${origin}/.well-known/pcp.json`);
  const template = `${origin}/c/{context}`;
  expect(root).toEqual({ pcp_version: '0.3', multi_context: true, context_url_template: template });
  const atOrigin = await getJson(`${origin}/.well-known/oauth-protected-resource`);
  expect(atOrigin).toMatchObject({ resource: origin, authorization_servers: [origin] });
  expect(JSON.stringify(atOrigin)).not.toContain('/mcp');
  expect((await getJson(`${origin}/mcp/.well-known/pcp.json`)).kind).toBe('personal');

  const document = await getJson(`${origin}/c/team/.well-known/pcp.json`);
  expect(document).toMatchObject({ kind: 'team', profile: 'team', controller_type: 'org' });
  expect(document.features).toEqual(['partitions', 'review']);
  expect(JSON.stringify(document)).not.toMatch(/example|conformance/i);
  expectValidPcp('discovery.schema.json', root);
  expectValidPcp('discovery.schema.json', document);

  const teamGrant = ['profile.team:read', 'memory:read', 'memory:propose'];
  expect((await getJson(document.resource_metadata)).scopes_supported).toEqual(teamGrant);
  const challenge = (await postMcp(team.url, undefined, {})).headers.get('www-authenticate');
  expect(challenge).toContain(`scope="${teamGrant.join(' ')}"`);
  expect((await team.connect('owner')).client.getInstructions()).toMatch(/team.*"Example Ltd"/);
});

it('runs a team from the command line', { timeout: 90_000 }, async () => {
  const { place, origin } = await startHoldall();
  const { ok, json, fails } = commandAt(place);
  const inTeam = (line) => [...line.split(' '), '--context', 'lab'];
  await ok('context', 'create', 'lab', '--kind', 'team', '--org', 'Example Ltd');
  await Promise.all([
    ok(...inTeam('member add ana --role editor')),
    ok(...inTeam('member add agent:scribe')),
  ]);
  await ok(...inTeam('member delegate agent:scribe ana'));
  const [token, { members }, { contexts }, refusal] = await Promise.all([
    ok(...inTeam('token create notes --principal agent:scribe --for ana')),
    json(...inTeam('member list')),
    json('context', 'list'),
    fails('context', 'delete', 'lab'),
  ]);
  expect(members[0]).toMatchObject({ id: 'agent:scribe', acts_for: ['human:ana'] });
  expect(contexts[1]).toEqual({ handle: 'lab', kind: 'team', status: 'active', yours: true });
  expect(refusal).toContain('--yes');
  expect(await statusWith(`${origin}/c/lab/mcp`, token.trim())).toBe(200);
  await ok(...inTeam('member remove ana --yes'));
  expect(await statusWith(`${origin}/c/lab/mcp`, token.trim())).toBe(401);
});
