import { describe, expect, it } from 'vitest';
import { PROMPTS } from '../../src/mcp/prompts/catalogue.ts';
import { EVERY_SCOPE, startHoldall } from '../support/holdall.js';
import { DOORS, logged } from './doors.js';

const namesFor = async ({ client }) => (await client.listPrompts()).prompts.map(({ name }) => name);

describe.each(DOORS)('prompts over $name', (door) => {
  it('are listed only where the grant can follow them', async () => {
    const holdall = await startHoldall();
    const reader = await door.connect(holdall, ['memory:read']);

    expect(await namesFor(reader)).toEqual(['start_with_my_context']);
    expect(await namesFor(await door.connect(holdall))).not.toContain('interview_me');
    expect(await namesFor(await door.connect(holdall, EVERY_SCOPE))).toHaveLength(4);
    await expect(reader.client.getPrompt({ name: 'tidy_up' })).rejects.toThrow();
    await expect(reader.client.getPrompt({ name: 'other' })).rejects.toThrow('invalid_input');
    const outcomes = (await logged(holdall, /^prompt\./)).map(({ outcome }) => outcome);
    expect(outcomes).toEqual(['forbidden', 'invalid_input']);
  });

  it('stay the same whatever is stored, and take their argument', async () => {
    const { client, call } = await door.connect(await startHoldall(), EVERY_SCOPE);
    const names = await namesFor({ client });
    const getAll = () => Promise.all(names.map((name) => client.getPrompt({ name })));
    const before = await getAll();

    await call('memory_write', { path: 'projects/shed', body: 'Oak' });
    await call('profile_update', { namespace: 'core', patch: { name: 'Owner' } });

    expect(await getAll()).toEqual(before);
    const { messages } = await client.getPrompt({ name: 'tidy_up', arguments: { prefix: 'a/' } });
    expect(messages[0].content.text).toMatch(/start with: a\/$/);
    const ref = { type: 'ref/prompt', name: 'tidy_up' };
    const { completion } = await client.complete({ ref, argument: { name: 'prefix', value: 'p' } });
    expect(completion.values).toEqual(['projects/shed']);
  });
});

it.each(PROMPTS)('$name declares exactly the tools that it names', ({ text, tools }) => {
  expect(new Set(text.match(/\b[a-z]+_[a-z]+\b/g))).toEqual(new Set(tools));
});
