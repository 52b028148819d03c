export interface Assistant {
  /** What `holdall connect` calls it. */
  id: string;
  name: string;
  /** It calls from its maker's servers, so it needs a public address and has no `connect`. */
  isHosted?: boolean;
  /** Where the text goes. */
  step: string;
  text(name: string, url: string): string;
}

const address: Assistant['text'] = (_name, url) => url;

function json(key: string, entry: (url: string) => object): Assistant['text'] {
  return (name, url) => JSON.stringify({ [key]: { [name]: entry(url) } }, null, 2);
}

export const ASSISTANTS: readonly Assistant[] = [
  {
    id: 'claude.ai',
    name: 'Claude on the web',
    isHosted: true,
    step: 'In Claude, open Settings, then Connectors, and add a custom connector with this address.',
    text: address,
  },
  {
    id: 'chatgpt',
    name: 'ChatGPT',
    isHosted: true,
    step: 'In ChatGPT, open Settings, Apps, Advanced. Turn on Developer mode, and create an app with this address and OAuth.',
    text: address,
  },
  {
    id: 'claude-desktop',
    name: 'Claude Desktop',
    step: 'Open Settings, Developer, Edit Config, add this, and restart Claude. It needs Node.js.',
    text: json('mcpServers', (url) => ({ command: 'npx', args: ['-y', 'mcp-remote', url] })),
  },
  {
    id: 'claude-code',
    name: 'Claude Code',
    step: 'Run this in a terminal, then type /mcp in Claude Code to sign in.',
    text: (name, url) => `claude mcp add --scope user --transport http ${name} ${url}`,
  },
  {
    id: 'cursor',
    name: 'Cursor',
    step: 'Add this to ~/.cursor/mcp.json.',
    text: json('mcpServers', (url) => ({ url })),
  },
  {
    id: 'vscode',
    name: 'VS Code',
    step: 'Run the command “MCP: Open User Configuration”, and add this.',
    text: json('servers', (url) => ({ type: 'http', url })),
  },
  {
    id: 'codex',
    name: 'Codex',
    step: 'Add this to ~/.codex/config.toml, then sign in with “codex mcp login” and the server’s name.',
    text: (name, url) => `[mcp_servers.${name}]\nurl = ${JSON.stringify(url)}`,
  },
  {
    id: 'gemini-cli',
    name: 'Gemini CLI',
    step: 'Add this to ~/.gemini/settings.json.',
    text: json('mcpServers', (httpUrl) => ({ httpUrl })),
  },
  {
    id: 'windsurf',
    name: 'Windsurf',
    step: 'Add this to ~/.codeium/windsurf/mcp_config.json.',
    text: json('mcpServers', (serverUrl) => ({ serverUrl })),
  },
  {
    id: 'lm-studio',
    name: 'LM Studio',
    step: 'Add this to LM Studio’s mcp.json.',
    text: json('mcpServers', (url) => ({ url })),
  },
];
