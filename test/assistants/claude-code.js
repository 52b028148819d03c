import { randomUUID } from 'node:crypto';
import { installed } from './files.js';

const textOf = (content) => content.map?.(({ text }) => text).join('\n') ?? content;

/** Anthropic's Messages API. */
const api = {
  path: /^\/v1\/messages(\?|$)/,
  offersTools: ({ tools }) => tools?.length > 0,
  resultsIn: ({ messages }) =>
    messages
      .flatMap(({ content }) => content)
      .filter(({ type }) => type === 'tool_result')
      .map(({ content }) => textOf(content)),
  reply(call, { model }) {
    const id = randomUUID();
    const usage = { input_tokens: 1, output_tokens: 1 };
    const [content_block, delta] = call
      ? [
          { type: 'tool_use', id, name: `mcp__holdall__${call.name}`, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(call.input) },
        ]
      : [
          { type: 'text', text: '' },
          { type: 'text_delta', text: 'Done.' },
        ];
    const message = { id, type: 'message', role: 'assistant', model, content: [], usage };
    return [
      { type: 'message_start', message },
      { type: 'content_block_start', index: 0, content_block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ];
  },
};

export const claudeCode = {
  name: 'claude-code',
  command: installed('@anthropic-ai/claude-code/cli-wrapper.cjs'),
  api,
  prepare: (_home, modelUrl) => ({
    ANTHROPIC_BASE_URL: modelUrl,
    ANTHROPIC_API_KEY: 'none',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  }),
  chat: (prompt) => ['--print', prompt, '--allowedTools', 'mcp__holdall'],
  addUrl: (url, { run }) =>
    run(['mcp', 'add', '--scope', 'user', '--transport', 'http', 'holdall', url]),
  signIn: ['mcp', 'login', 'holdall', '--no-browser'],
};
