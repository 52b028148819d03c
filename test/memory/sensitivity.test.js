import { expect, it } from 'vitest';
import { holdsCredential } from '../../src/memory/credentials.ts';
import { pathIsTaken } from '../../src/memory/save.ts';
import { EVERY_SCOPE, startHoldall } from '../support/holdall.js';
import { onEachDatabase } from '../support/places.js';

const as = (sensitivity) => ({ frontmatter: { title: 'Visa', sensitivity } });

onEachDatabase('a sensitive page', (database) => {
  async function start() {
    const holdall = await startHoldall({ database });
    const [trusted, ordinary] = await Promise.all([
      holdall.connect(EVERY_SCOPE),
      holdall.connect(),
    ]);
    const page = await ordinary.call('memory_write', {
      path: 'visa',
      body: 'Monday',
      ...as('sensitive'),
    });
    return { holdall, trusted, ordinary, page };
  }

  it('can be handed over by a client that cannot read it back', async () => {
    const { trusted, ordinary, page } = await start();
    expect(page.notes.join()).toContain('will not find it');
    expect((await trusted.call('memory_read', { id: page.id })).body).toBe('Monday');

    for (const [tool, more] of [
      ['memory_read'],
      ['page_delete'],
      ['page_move', { to: 'x' }],
      ['page_restore'],
    ]) {
      const absent = await ordinary.fail(tool, { path: 'absent', ...more });
      expect(absent.code).toBe('not_found');
      expect(await ordinary.fail(tool, { path: 'visa', ...more })).toEqual(absent);
      expect(await ordinary.fail(tool, { id: page.id, ...more })).toEqual(absent);
    }
  });

  it('tells a write only that the path is taken, even one that guesses its text', async () => {
    const { holdall, ordinary, page } = await start();
    const writeOnly = await holdall.connect(['memory:write']);
    await ordinary.call('memory_write', { path: 'open', body: 'Text' });
    const taken = { code: 'conflict', message: pathIsTaken().message };

    for (const more of [
      as('sensitive'),
      { path: 'VISA' },
      { expected_updated: page.updated },
      { mode: 'append' },
      { mode: 'replace_section', section: 'Dates' },
    ]) {
      const args = { path: 'visa', body: 'Monday', ...more };
      expect(await ordinary.fail('memory_write', args)).toEqual(taken);
    }
    expect(await writeOnly.fail('memory_write', { path: 'open', body: 'Text' })).toEqual(taken);

    const inOtherCase = { path: 'OPEN', body: 'More', mode: 'append' };
    expect(await writeOnly.fail('memory_write', inOtherCase)).toEqual(taken);
    expect((await ordinary.fail('memory_write', inOtherCase)).message).toContain('taken by open,');
  });

  it('takes its own scope to change, and so does changing sensitivity either way', async () => {
    const { holdall, ordinary } = await start();
    const reader = await holdall.connect(EVERY_SCOPE.filter((s) => s !== 'memory.sensitive:write'));
    await ordinary.call('memory_write', { path: 'open', body: 'Text' });

    for (const [tool, args] of [
      ['memory_write', { path: 'visa', body: 'Tuesday' }],
      ['memory_write', { path: 'visa', body: 'Monday', ...as('normal') }],
      ['memory_write', { path: 'open', body: 'Text', ...as('sensitive') }],
      ['page_move', { path: 'visa', to: 'elsewhere' }],
      ['page_delete', { path: 'visa' }],
    ]) {
      expect(await reader.fail(tool, args)).toMatchObject({
        code: 'forbidden',
        required_scopes: ['memory.sensitive:write'],
      });
    }
  });

  it('keeps its past hidden after it is opened up, without a gap to show for it', async () => {
    const { trusted, ordinary } = await start();
    await trusted.call('memory_write', { path: 'visa', body: 'An errand', ...as('normal') });
    await trusted.call('memory_write', { path: 'visa', body: 'An errand, done' });

    const { versions } = await ordinary.call('memory_read', { path: 'visa', history: true });
    expect(versions).toMatchObject([{ version: 1, characters: 'An errand'.length }]);

    await trusted.call('page_restore', { path: 'visa', version: 1 });
    expect((await ordinary.fail('memory_read', { path: 'visa', version: 1 })).code).toBe(
      'not_found',
    );
    await trusted.call('page_restore', { path: 'visa', version: 2 });
    expect((await ordinary.fail('memory_read', { path: 'visa' })).code).toBe('not_found');
  });

  it('B26: is what a style profile or a pasted credential becomes, unless stated', async () => {
    const { trusted, ordinary } = await start();
    const body = 'export DEMO_API_KEY=not-a-real-key-123';

    for (const args of [
      { path: 'env', body },
      { path: 'style/email', body: 'Short.' },
    ]) {
      const result = await trusted.call('memory_write', args);
      expect(result.notes[0]).toContain('Stored as sensitive');
      expect(await trusted.call('memory_read', { path: args.path })).toMatchObject({
        body: args.body,
        frontmatter: { sensitivity: 'sensitive' },
      });
      expect((await ordinary.fail('memory_read', { path: args.path })).code).toBe('not_found');

      const path = `${args.path}-open`;
      await trusted.call('memory_write', { ...args, path, ...as('normal') });
      expect((await ordinary.call('memory_read', { path })).body).toBe(args.body);
    }
  });
});

it.each([
  [true, `ghp_${'a1'.repeat(18)}`],
  [true, 'postgres://app:hunter22@db.example/app'],
  [true, 'Wifi password: tr0ub4dor'],
  [true, '{"api_key": "abc123def"}'],
  [true, '-----BEGIN OPENSSH PRIVATE KEY-----'],
  [false, 'Change the password: it expires in March 2027'],
  [false, 'Set OPENAI_API_KEY=$KEY, or API_KEY=<your-key-here>'],
  [false, 'const API_KEY = process.env.API_KEY'],
  [false, 'The task-manager-for-the-whole-team-2026 repository'],
  [false, 'PRIMARY_KEY = "customer_id"'],
  [false, 'The spare key is under the third pot'],
])('B26: takes it for a credential (%s): %s', (expected, text) => {
  expect(holdsCredential(text)).toBe(expected);
});
