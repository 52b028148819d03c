import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { exportSamplesFolder } from '../../support/parts.js';
import { zipOf } from '../samples.js';
import {
  claudeConversation,
  claudeMemories,
  claudeProject,
  event,
  json,
  jsonLines,
} from './exports.js';
import { dialogue, read, readPath } from './reading.js';

const text = (words) => ({ type: 'text', text: words });

describe('Claude', () => {
  const conversations = json([claudeConversation('k', [{ sender: 'human', text: 'Hi' }])]);
  const users = json([{ uuid: 'u', email_address: 'me@example.com' }]);
  const manifest = json({ data_files: [{ category: 'memories', export_url: 'used-once' }] });
  const layouts = {
    old: async () => ({
      'conversations.json': conversations,
      'memories.json': json([claudeMemories]),
      'projects.json': json([claudeProject, { uuid: 'guide', is_starter_project: true }]),
      'users.json': users,
    }),
    current: async () => ({
      'manifest-1.json': manifest,
      'conversations-000.zip': await zipOf({ 'conversations.json': conversations }),
      'memories-000.zip': await zipOf({ 'memories/u.json': json(claudeMemories) }),
      'projects-000.zip': await zipOf({ 'projects/p1.json': json(claudeProject) }),
      'light_metadata-000.zip': await zipOf({ 'users.json': users }),
    }),
  };

  test.each(['old', 'current'])('the %s layout gives all three kinds of data', async (layout) => {
    const { formats, notes, pages, passed } = await read(await layouts[layout]());
    expect({ formats, notes }).toEqual({ formats: ['claude'], notes: [] });
    expect(Object.values(pages).map(({ path, body }) => [path, body])).toEqual([
      ['claude/conversations/k', '### user\n\n> Hi\n\n'],
      ['claude/memory', 'Runs a café.'],
      ['claude/projects/p1/memory', 'Prefers rye.'],
      ['claude/memory/people/supplier', 'Delivers early.'],
      ['claude/projects/p1', 'Opening a café.\n\n## Instructions\n\nGive weights in grams.'],
      ['claude/projects/p1/docs/d1', 'Rye, 500 g.'],
    ]);
    expect(pages['claude/conversations/k'].frontmatter.updated).toBe('2025-03-02T10:00:00Z');
    expect(passed).toEqual([expect.stringContaining('document 2 has no text')]);
  });

  test('the manifest alone says what to download', async () => {
    const { passed } = await read({ 'manifest.json': manifest });
    expect(passed).toEqual([expect.stringContaining('Download them into one folder')]);
  });

  test("B23: one conversation from an extension keeps the person's turns, on the last branch", async () => {
    const turn = (uuid, parent_message_uuid, sender, content, more) => ({
      ...{ uuid, parent_message_uuid, sender, content, text: '' },
      ...more,
    });
    const artifact = { type: 'tool_use', name: 'artifacts', input: { content: 'A poem' } };
    const pasted = { attachments: [{ file_name: 'paste.txt', extracted_content: 'Long' }] };
    const thinking = { type: 'thinking', thinking: 'Hmm' };
    const conversation = claudeConversation('k', [
      turn('1', 'root', 'human', [text('Edited away')]),
      turn('2', 'root', 'human', [text('Write')], pasted),
      turn('3', '2', 'assistant', [thinking, text('Here'), artifact], { text: 'Hmm Here' }),
    ]);
    const { pages } = await read({ 'chat.json': json(conversation) });
    expect(dialogue(pages['claude/conversations/k'])).toEqual([
      'user: Write\n\n[Attached: paste.txt]\n\nLong',
      'assistant: Here\n\nA poem',
    ]);
  });

  test.skipIf(!exportSamplesFolder)("another project's sample is read", async () => {
    const { pages } = await readPath(join(exportSamplesFolder, 'claude-conversations.json'));
    expect(Object.values(pages).map((page) => dialogue(page).length)).toEqual([3]);
  });
});

describe('Claude Code', () => {
  const session = '0a1b2c3d-0000-4000-8000-000000000000';
  const topic = '---\nname: Tests\ndescription: Run them: all\ntype: feedback\n---\n\nAlways.\n';

  test('a transcript keeps what was said, and loses only a broken line', async () => {
    const lines = jsonLines(
      event('user', '1', 'Fix it<system-reminder>BEHIND</system-reminder>'),
      event('assistant', '2', [text('Looking'), { type: 'tool_use', input: { a: 'BEHIND' } }]),
      event('user', '3', [{ type: 'tool_result', content: 'BEHIND' }]),
      event('user', '4', 'BEHIND', { isMeta: true }),
      event('assistant', '5', 'BEHIND', { isSidechain: true }),
      event('user', '1', 'Fix it'),
      event('assistant', '6', 'Fixed', { timestamp: '2025-03-01T10:05:00Z' }),
      { type: 'custom-title', customTitle: 'The fix', sessionId: 's1' },
    );
    const { pages, passed } = await read({ 'a.jsonl': `{"parentUu\n${lines}\n` });
    const page = pages['claude-code/sessions/s1'];
    expect(dialogue(page)).toEqual(['user: Fix it', 'assistant: Looking', 'assistant: Fixed']);
    expect(page.frontmatter).toMatchObject({ title: 'The fix', updated: '2025-03-01T10:05:00Z' });
    expect(passed).toEqual(['invalid: a.jsonl, line 1 is not valid JSON']);
  });

  test("its folder gives memories and instructions, and none of the tool's own files", async () => {
    const { formats, pages, passed } = await read({
      'CLAUDE.md': 'Use tabs.',
      'projects/site/memory/MEMORY.md': '- [Tests](tests.md)',
      'projects/site/memory/tests.md': topic,
      'projects/site/memory/me.md':
        '---\nname: Me\nmetadata:\n  type: user\n  modified: 2025-03-01T10:00:00Z\n---\nA baker.',
      [`projects/site/${session}/tool-results/1.txt`]: 'BEHIND',
      [`projects/site/${session}/subagents/agent-1.jsonl`]: jsonLines(event('user', '1', 'BEHIND')),
      'plugins/one/README.md': 'BEHIND',
    });
    expect({ formats, passed }).toEqual({ formats: ['claude-code'], passed: [] });
    expect(Object.keys(pages)).toHaveLength(4);
    expect(pages).toMatchObject({
      'claude-code/CLAUDE': { frontmatter: { type: 'procedural' } },
      'claude-code/site/memory/tests': { body: 'Run them: all\n\nAlways.\n' },
      'claude-code/site/memory/me': {
        frontmatter: { title: 'Me', tags: ['user'], updated: '2025-03-01T10:00:00Z' },
      },
    });
  });

  test("a memory folder is known by its files, and another tool's MEMORY.md is a note", async () => {
    const own = await read({ 'MEMORY.md': 'Index', 'tests.md': topic });
    const other = await read({ 'MEMORY.md': 'Index', 'diary.md': 'Rain.' });
    expect([own.formats, other.formats]).toEqual([['claude-code'], ['markdown']]);
  });
});
