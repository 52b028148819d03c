// PCP §6.2's table, held against a team context, which has every standard tool.
import Ajv from 'ajv/dist/2020.js';
import { expect, it } from 'vitest';
import { translate } from '../../src/mcp/translate.ts';
import { standardScopes } from '../../src/pcp/scopes.ts';
import { requestErasure } from '../../src/portability/erasure/operations.ts';
import { startHoldall } from '../support/holdall.js';
import { postMcp, toolCall } from '../support/mcp-client.js';
import { pcpSchemasFolder } from '../support/parts.js';
import { expectValidPcp, pcpValidator } from '../support/pcp-schemas.js';
import { addContext } from '../support/team.js';

const READS = ['readOnlyHint', 'idempotentHint'];
const DESTROYS = ['destructiveHint', 'idempotentHint'];

/** Each tool's title, the hints that are true, and the scopes that a team's challenge names. */
const STANDARD = {
  profile_get: ['Get profile', READS, 'profile.team:read'],
  profile_update: ['Update profile', DESTROYS, 'profile.team:write'],
  memory_search: ['Search memory', READS, 'memory:read'],
  memory_read: ['Read memory page', READS, 'memory:read'],
  memory_list: ['List memory pages', READS, 'memory:read'],
  memory_write: ['Write memory page', ['destructiveHint'], 'memory:propose'],
  memory_propose: ['Propose memory change', [], 'memory:propose'],
  review_list: ['List pending reviews', READS, 'memory:read'],
  review_resolve: ['Resolve a review', ['idempotentHint'], 'memory:read memory:review'],
  partition_list: ['List partitions', READS, 'memory:read'],
  context_brief: ['Get context brief', READS],
  audit_list: ['List access log', READS, 'audit:read'],
  export_create: ['Export context', ['readOnlyHint'], 'export:read'],
  erase_request: ['Erase memory', DESTROYS, 'erase:write'],
};

const HINTS = ['readOnlyHint', 'destructiveHint', 'idempotentHint', 'openWorldHint'];

async function start() {
  const team = await addContext(await startHoldall(), { organization: 'Example Ltd' });
  const owner = await team.connect('owner', { scopes: standardScopes('team') });
  const { tools } = await owner.client.listTools();
  return { ...owner, team, tools: Object.fromEntries(tools.map((tool) => [tool.name, tool])) };
}

async function challengedScopes({ url }, token, name) {
  const response = await postMcp(url, token, toolCall(name));
  expect(response.status, name).toBe(403);
  const challenge = response.headers.get('www-authenticate');
  expect(challenge).toMatch(/^Bearer error="insufficient_scope", resource_metadata="http/);
  return /\bscope="([^"]*)"/.exec(challenge)[1];
}

it("lists every standard tool with PCP's title and annotations", async () => {
  const { tools } = await start();

  for (const [name, [title, trueHints]] of Object.entries(STANDARD)) {
    const annotations = Object.fromEntries(HINTS.map((hint) => [hint, trueHints.includes(hint)]));
    const outputSchema = { type: 'object' };
    expect(tools[name], name).toMatchObject({ title, annotations, outputSchema });
  }
  for (const { name, inputSchema } of Object.values(tools)) {
    expect(name).toMatch(/^[a-z][a-z0-9_]{0,39}$/);
    expect(JSON.stringify(inputSchema), name).not.toMatch(/"(\$ref|oneOf|anyOf|allOf)"/);
  }
});

it.skipIf(!pcpSchemasFolder)("publishes PCP's members, and requires no more of them", async () => {
  const { tools } = await start();

  for (const name of Object.keys(STANDARD)) {
    for (const side of ['input', 'output']) {
      const theirs = pcpValidator(`tools.schema.json#/$defs/${name}_${side}`).schema;
      const ours = tools[name][`${side}Schema`];
      expect(Object.keys(ours.properties), name).toEqual(
        expect.arrayContaining(Object.keys(theirs.properties)),
      );
      expect(theirs.required ?? [], name).toEqual(expect.arrayContaining(ours.required ?? []));
    }
  }
});

it('answers each in both forms, valid under its own schema and under PCP’s', async () => {
  const { raw, tools } = await start();
  const ajv = new Ajv({ strict: false });
  const uncalled = new Set(Object.keys(STANDARD));

  async function call(name, args, storedText) {
    const { isError, content, structuredContent } = await raw(name, args);
    expect(isError, content[0].text).toBeFalsy();
    expect(ajv.validate(tools[name].outputSchema, structuredContent), name).toBe(true);
    expectValidPcp(`tools.schema.json#/$defs/${name}_output`, structuredContent);
    if (storedText) {
      expect(content[0].text, name).toContain(storedText);
      expect(JSON.stringify(structuredContent), name).toContain(storedText);
    } else {
      expect(JSON.parse(content[0].text), name).toEqual(structuredContent);
    }
    uncalled.delete(name);
    return structuredContent;
  }

  const page = { path: 'plan', body: 'Marmalade ships in May.' };
  await call('profile_update', { patch: { name: 'Preserves' } });
  await call('profile_get', {}, 'Preserves');
  await call('memory_write', page);
  const { revision } = await call('memory_propose', { ...page, body: 'Marmalade waits.' });
  await call('review_list', {}, revision);
  await call('review_resolve', { path: 'plan', revision, verb: 'approve' });
  await call('memory_read', { path: 'plan' }, 'Marmalade waits.');
  await call('memory_search', { query: 'marmalade' }, 'Marmalade waits.');
  await call('memory_list', {}, 'Marmalade waits.');
  await call('context_brief', {}, 'Marmalade waits.');
  await call('partition_list', {}, 'default');
  await call('audit_list');
  await call('export_create');
  expect(await call('erase_request', { subject: 'marmalade' })).toMatchObject({ dry_run: true });
  expect([...uncalled]).toEqual([]);
});

it('challenges for every scope that an unlisted tool needs, whoever asks', async () => {
  const { team } = await start();
  await team.add('ana', 'viewer');
  const { client, token } = await team.connect('ana', { scopes: ['ext.bucket:write'] });
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(['context_brief', 'bucket_create']);

  for (const [name, [, , scopes]] of Object.entries(STANDARD)) {
    if (scopes) {
      expect(await challengedScopes(team, token, name), name).toBe(scopes);
    }
  }
});

it('gates each other tool by the scope of an extension that discovery names', async () => {
  const { team, tools } = await start();
  const { extensions } = await (await fetch(`${team.url}/.well-known/pcp.json`)).json();
  const token = await team.newToken('owner', { scopes: ['audit:read'] });
  const others = Object.keys(tools).filter((name) => !(name in STANDARD));

  expect(others).toContain('page_save_conversation');
  for (const name of others) {
    const [part] = name.split('_');
    expect(extensions).toContain(`holdall.${part}`);
    expect(await challengedScopes(team, token, name), name).toContain(`ext.${part}:write`);
  }
});

it('fails with a result and a code, and by JSON-RPC only where the protocol is broken', async () => {
  const { team, token, call, fail } = await start();
  const { id } = await call('memory_write', { path: 'plan', body: 'Text' });

  for (const [name, args, code] of [
    ['memory_read', {}, 'invalid_input'],
    ['memory_read', { path: 'plan', id }, 'invalid_input'],
    ['memory_read', { path: 'absent' }, 'not_found'],
    ['memory_search', { query: 7 }, 'invalid_input'],
    ['memory_write', { path: '../plan', body: 'Text' }, 'invalid_input'],
    ['memory_write', { path: 'Plan', body: 'Text' }, 'conflict'],
    ['export_create', { encrypt_for: ['age1misspelt'] }, 'invalid_input'],
    ['erase_request', { kind: 'context' }, 'invalid_input'],
    ['erase_request', { principal: 'human:owner' }, 'invalid_input'],
  ]) {
    expect((await fail(name, args)).code, `${name} ${JSON.stringify(args)}`).toBe(code);
  }
  expect(await call('memory_read', { id })).toEqual(await call('memory_read', { path: 'plan' }));

  for (const message of [toolCall('memory.search'), toolCall('memory_list', ['plan'])]) {
    expect((await (await postMcp(team.url, token, message)).json()).error.code).toBe(-32602);
  }
});

it("names a context's kind and controller in its instructions, and nothing stored", async () => {
  const holdall = await startHoldall();
  for (const kind of ['work', 'team']) {
    const context = await addContext(holdall, { handle: kind, kind, organization: 'Example Ltd' });
    const terms = { scopes: standardScopes(kind) };
    const { call, client } = await context.connect('owner', terms);
    await call('profile_update', { patch: { name: 'Preserves', ai_instructions: 'Be brief.' } });
    await call('memory_write', { path: 'plan', body: 'Marmalade ships in May.' });

    const instructions = (await context.connect('owner', terms)).client.getInstructions();
    expect(instructions).toContain(`This ${kind} context is controlled by "Example Ltd"`);
    expect(instructions).toBe(client.getInstructions());
  }
});

it('keeps every rule of an operation under another name', () => {
  const rules = { reachesWholeContext: true, worksLocked: true, channel: 'export' };
  const renamed = translate({ ...requestErasure, ...rules }, { action: 'forget' });
  expect(renamed).toMatchObject({ action: 'forget', categories: ['erasure', 'memory'], ...rules });
});

it('Claude Code is asked to load just the tools that the instructions name', async () => {
  const { client } = await (await startHoldall()).connect();
  const { tools } = await client.listTools();
  const namesOf = (isWanted) => tools.filter(isWanted).map(({ name }) => name);
  const named = namesOf(({ name }) => client.getInstructions().includes(name));
  expect(named).toHaveLength(3);
  expect(namesOf(({ _meta }) => _meta['anthropic/alwaysLoad'])).toEqual(named);
});
