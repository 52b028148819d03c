import { randomUUID } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { installed, writeInto } from './files.js';

const textOf = (output) => output.map?.(({ text }) => text).join('\n') ?? output;

/** OpenAI's Responses API. */
const api = {
  path: /^\/responses$/,
  offersTools: () => true,
  resultsIn: ({ input }) =>
    input.filter(({ type }) => type === 'function_call_output').map(({ output }) => textOf(output)),
  reply(call) {
    const id = randomUUID();
    const item = call
      ? {
          type: 'function_call',
          call_id: id,
          namespace: 'mcp__holdall',
          name: call.name,
          arguments: JSON.stringify(call.input),
        }
      : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Done.' }] };
    return [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id } },
    ];
  },
};

const CONFIG_FILE = '.codex/config.toml';

/** With nobody at the keyboard, it would refuse writes, and not wait for a busy machine. */
const UNATTENDED = ['default_tools_approval_mode="approve"', 'required=true'].flatMap((setting) => [
  '--config',
  `mcp_servers.holdall.${setting}`,
]);

const config = (modelUrl) => `model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
mcp_oauth_credentials_store = "file"

[model_providers.scripted]
name = "Scripted"
base_url = "${modelUrl}"

[analytics]
enabled = false

[features]
apps = false
plugins = false
remote_plugin = false
daemon_auto_start = false
daemon_updates = false
`;

export const codex = {
  name: 'codex',
  command: installed('@openai/codex/bin/codex.js'),
  api,
  prepare(home, modelUrl) {
    writeInto(home, CONFIG_FILE, config(modelUrl));
    return {};
  },
  chat: (prompt) => ['exec', '--skip-git-repo-check', ...UNATTENDED, prompt],
  addUrl: (url, { home }) =>
    appendFileSync(join(home, CONFIG_FILE), `[mcp_servers.holdall]\nurl = "${url}"\n`),
  signIn: ['mcp', 'login', 'holdall', '--no-browser'],
};
