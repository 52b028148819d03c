import { expect, it } from 'vitest';
import { EVERY_SCOPE, startHoldall } from '../support/holdall.js';
import { postMcp, toolCall } from '../support/mcp-client.js';

it('briefs on an empty context', async () => {
  const { call } = await (await startHoldall()).connect();

  expect(await call('context_brief')).toEqual({
    kind: 'personal',
    profile_type: 'core',
    profile: null,
    memory: [],
    omitted: [],
    truncated: false,
    notes: [],
  });
});

it('gives the profile and what bears on the focus, and then what is recent and current', async () => {
  const holdall = await startHoldall();
  const owner = await holdall.connect(EVERY_SCOPE);
  await owner.call('profile_update', { patch: { name: 'Ada' } });
  await owner.call('profile_update', { namespace: 'pcp.health', patch: { blood_type: 'AB' } });
  for (const [path, keys] of Object.entries({
    dinner: {},
    garden: {},
    archived: { lifecycle: 'archived' },
    lapsed: { valid_until: '2001-01-01' },
    hidden: { sensitivity: 'sensitive' },
  })) {
    holdall.clock.advance(1000);
    await owner.call('memory_write', {
      path,
      body: `On ${path}`,
      frontmatter: { title: 'T', ...keys },
    });
  }
  const { call } = await holdall.connect();
  const paths = async (args) => (await call('context_brief', args)).memory.map(({ path }) => path);

  expect(await call('context_brief', { focus: 'suggest a dinner' })).toMatchObject({
    profile: { name: 'Ada' },
    memory: [
      { path: 'dinner', excerpt: 'On dinner', reason: 'relevant' },
      { path: 'garden', reason: 'recent' },
    ],
  });
  expect(await paths()).toEqual(['garden', 'dinner']);
  expect(await paths({ focus: 'nothing stored' })).toEqual(['garden', 'dinner']);
  expect(JSON.stringify(await owner.call('context_brief'))).not.toContain('blood_type');
});

it('shares a small budget among pinned, relevant and recent pages, each once', async () => {
  const holdall = await startHoldall();
  const owner = await holdall.connect(EVERY_SCOPE);
  const write = (path, body, more) =>
    owner.call('memory_write', { path, body, frontmatter: { title: 'T', ...more } });
  for (const [kind, body, more] of [
    ['pin', 'No nuts at dinner', { x_pinned: true }],
    ['meal', 'Dinner'],
    ['news', 'Rain'],
  ]) {
    for (let n = 0; n < 12; n++) {
      holdall.clock.advance(1000);
      await write(`${kind}/${n}`, body, more);
    }
  }
  await write('hidden', 'Dinner', { x_pinned: true, sensitivity: 'sensitive' });
  await write('lapsed', 'Dinner', { x_pinned: true, valid_until: '2001-01-01' });
  const { call } = await holdall.connect();

  for (const token_budget of [1200, 20_000]) {
    const { memory, truncated } = await call('context_brief', { focus: 'dinner', token_budget });
    const kinds = memory.map(({ reason, path }) => `${reason} ${path.split('/')[0]}`);
    expect([...new Set(kinds)]).toEqual(['pinned pin', 'relevant meal', 'recent news']);
    expect(memory.length === 36).toBe(!truncated);
  }
});

it('never fails for scopes, and names what it left out', async () => {
  const holdall = await startHoldall();
  const owner = await holdall.connect(EVERY_SCOPE);
  await owner.call('profile_update', { patch: { name: 'Ada' } });
  await owner.call('memory_write', { path: 'tea', body: 'Green' });

  for (const [scope, omitted] of [
    ['memory:read', ['profile.core']],
    ['profile.core:read', ['memory']],
    ['audit:read', ['profile.core', 'memory']],
  ]) {
    const brief = await (await holdall.connect([scope])).call('context_brief');
    expect(brief.omitted).toEqual(omitted);
    expect('profile' in brief).toBe(!omitted.includes('profile.core'));
    expect(brief.memory).toHaveLength(omitted.includes('memory') ? 0 : 1);
  }
});

it('B19: keeps both forms within the budget over 800 facts, and says that there is more', async () => {
  const holdall = await startHoldall();
  const { call, raw, token } = await holdall.connect(EVERY_SCOPE);
  await call('profile_update', {
    patch: { name: 'Ada', ai_instructions: 'Be "brief". '.repeat(200) },
  });
  for (let first = 0; first < 800; first += 100) {
    const batch = Array.from({ length: 100 }, (_, n) => ({
      jsonrpc: '2.0',
      id: n,
      ...toolCall('memory_write', {
        path: `facts/${first + n}`,
        body: `A <fact> of "note".\n`.repeat(n),
      }),
    }));
    await postMcp(holdall.url, token, batch);
  }

  for (const token_budget of [200, 500, 2500, 50_000]) {
    for (const focus of [undefined, 'fact']) {
      const { content, structuredContent } = await raw('context_brief', { token_budget, focus });
      const allowed = Math.min(token_budget, 20_000) * 4;
      expect(content[0].text.length).toBeLessThanOrEqual(allowed);
      expect(JSON.stringify(structuredContent).length).toBeLessThanOrEqual(allowed);
      expect(structuredContent).toMatchObject({ truncated: true, profile: { name: 'Ada' } });
      expect('ai_instructions' in structuredContent.profile).toBe(token_budget >= 2500);
      expect(structuredContent.memory.length >= 2).toBe(token_budget >= 500);
    }
  }
});
