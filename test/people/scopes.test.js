import { expect, it } from 'vitest';
import { writePage } from '../../src/memory/write-page.ts';
import { checkboxes, startWithClient } from '../oauth/flow.js';
import { startHoldall } from '../support/holdall.js';
import { postMcp, toolCall } from '../support/mcp-client.js';

const NOTE = { path: 'tea', body: 'Oolong.' };

/** For each scope, a call that needs it and no other. */
const NEEDS = {
  'profile.core:read': toolCall('profile_get'),
  'profile.core:write': toolCall('profile_update', { patch: { name: 'Ada' } }),
  'memory:read': toolCall('memory_list'),
  'memory:write': toolCall('memory_write', NOTE),
  'audit:read': toolCall('audit_list'),
  'export:read': toolCall('export_create'),
  'erase:write': toolCall('erase_request', { paths: ['tea'] }),
};

it('lets no scope stand in for another, and gives no qualifier without its base', async () => {
  const { url, newToken } = await startHoldall();
  for (const held of Object.keys(NEEDS)) {
    const token = await newToken([held]);
    const statuses = {};
    for (const [needed, call] of Object.entries(NEEDS)) {
      statuses[needed] = (await postMcp(url, token, call)).status;
    }
    expect(Object.keys(NEEDS).filter((needed) => statuses[needed] !== 403)).toEqual([held]);
  }
  for (const scope of ['memory.sensitive:read', 'memory.sensitive:write', 'memory:review']) {
    await expect(newToken([scope])).rejects.toMatchObject({ code: 'invalid_input' });
  }
});

it('lets memory:write propose, and memory:propose change nothing by itself', async () => {
  const { connect, connectWith } = await startHoldall();
  await connectWith({ needs_review: true });
  const [writer, proposer] = [await connect(['memory:write']), await connect(['memory:propose'])];
  expect((await writer.call('memory_propose', NOTE)).applied).toBe(false);
  expect((await proposer.call('memory_write', { ...NOTE, path: 'other' })).applied).toBe(false);
});

it('returns a sensitive page from no read without its scope, and from each with it', async () => {
  const { asOwner, connect } = await startHoldall();
  await asOwner(writePage, { ...NOTE, frontmatter: { title: 'Oolong', sensitivity: 'sensitive' } });
  const without = await connect(['memory:read', 'memory:write', 'memory.sensitive:write']);
  const trusted = await connect(['memory:read', 'memory.sensitive:read']);

  for (const [tool, args] of [
    ['memory_read', { path: 'tea' }],
    ['memory_search', { query: 'oolong' }],
    ['memory_list', {}],
    ['context_brief', { focus: 'oolong' }],
  ]) {
    expect(JSON.stringify(await without.raw(tool, args)), tool).not.toContain('Oolong');
    expect(JSON.stringify(await trusted.raw(tool, args)), tool).toContain('Oolong');
  }
});

it('states the default scopes on the consent screen and in the token, when none are asked for', async () => {
  const { client } = await startWithClient();
  const shown = checkboxes(await client.ask(), { ticked: true });
  expect(shown).toContain('memory:read');
  expect((await client.connect()).scope.split(' ').sort()).toEqual(shown.sort());
});
