import type { ConfigFormat } from './config-format.ts';
import { jsonFormat } from './json-format.ts';
import { appSettings, folderFrom, inHome, type Machine, pathOn } from './machine.ts';
import { tomlFormat } from './toml-format.ts';

/** An assistant that starts its own MCP servers. */
export interface Client {
  /** What `holdall connect` takes, and the name of the grant. */
  id: string;
  name: string;
  /** The user's config, which holds for every project. */
  configFile(machine: Machine): string;
  format: ConfigFormat;
  /** What this client wants in an entry, besides `command`, `args` and `env`. */
  extras?: object;
  /** Completes "Put this in …". */
  instructionPlace(machine: Machine): string;
}

const MCP_SERVERS = jsonFormat('mcpServers');

export const CLIENTS: readonly Client[] = [
  {
    id: 'claude-desktop',
    name: 'Claude Desktop',
    configFile: (m) => pathOn(m, claudeDesktopSettings(m), 'Claude', 'claude_desktop_config.json'),
    format: MCP_SERVERS,
    instructionPlace: () => "your personal preferences, in Claude's settings",
  },
  {
    id: 'claude-code',
    name: 'Claude Code',
    configFile: (m) => pathOn(m, folderFrom(m, 'CLAUDE_CONFIG_DIR'), '.claude.json'),
    format: MCP_SERVERS,
    extras: { type: 'stdio' },
    instructionPlace: (m) => pathOn(m, folderFrom(m, 'CLAUDE_CONFIG_DIR', '.claude'), 'CLAUDE.md'),
  },
  {
    id: 'cursor',
    name: 'Cursor',
    configFile: (m) => inHome(m, '.cursor', 'mcp.json'),
    format: MCP_SERVERS,
    instructionPlace: () => "User Rules, in Cursor's settings",
  },
  {
    id: 'vscode',
    name: 'VS Code',
    configFile: (m) => pathOn(m, appSettings(m), 'Code', 'User', 'mcp.json'),
    format: jsonFormat('servers'),
    extras: { type: 'stdio' },
    instructionPlace: () => ".github/copilot-instructions.md, or your profile's instructions file",
  },
  {
    id: 'windsurf',
    name: 'Windsurf',
    configFile: (m) => inHome(m, '.codeium', 'windsurf', 'mcp_config.json'),
    format: MCP_SERVERS,
    instructionPlace: (m) => inHome(m, '.codeium', 'windsurf', 'memories', 'global_rules.md'),
  },
  {
    id: 'codex',
    name: 'Codex',
    configFile: (m) => pathOn(m, folderFrom(m, 'CODEX_HOME', '.codex'), 'config.toml'),
    format: tomlFormat('mcp_servers'),
    instructionPlace: (m) => pathOn(m, folderFrom(m, 'CODEX_HOME', '.codex'), 'AGENTS.md'),
  },
  {
    id: 'gemini-cli',
    name: 'Gemini CLI',
    configFile: (m) => pathOn(m, folderFrom(m, 'GEMINI_CLI_HOME'), '.gemini', 'settings.json'),
    format: MCP_SERVERS,
    instructionPlace: (m) => pathOn(m, folderFrom(m, 'GEMINI_CLI_HOME'), '.gemini', 'GEMINI.md'),
  },
  {
    id: 'lm-studio',
    name: 'LM Studio',
    configFile: (m) => pathOn(m, lmStudioHome(m), 'mcp.json'),
    format: MCP_SERVERS,
    instructionPlace: () => 'the system prompt of your preset',
  },
];

/** No text that a server sends makes a model use its memory reliably. The user's own does better. */
export const STANDING_INSTRUCTION = `Holdall is my memory. Call context_brief when a conversation starts.
Call memory_search before you answer anything that depends on my preferences, people or projects.
When I tell you something worth keeping, save it with memory_write, and update a page rather than add a second.
Do not save small talk, guesses or secrets.`;

/** Installed as an MSIX package, it reads a private copy of AppData and ignores the usual file. */
function claudeDesktopSettings(machine: Machine): string {
  const local = folderFrom(machine, 'LOCALAPPDATA', 'AppData', 'Local');
  const packaged = pathOn(machine, local, 'Packages', 'Claude_pzs8sxrjxfjjc');
  if (machine.platform !== 'win32' || !machine.exists(packaged)) {
    return appSettings(machine);
  }
  const copy = pathOn(machine, packaged, 'LocalCache', 'Roaming');
  const holdsConfig = (folder: string) =>
    machine.exists(pathOn(machine, folder, 'Claude', 'claude_desktop_config.json'));
  // Until that copy exists, Windows shows it the usual file, which a new copy would hide.
  const isMigrated = !machine.exists(pathOn(machine, copy, 'Claude'));
  return isMigrated && holdsConfig(appSettings(machine)) ? appSettings(machine) : copy;
}

/** A pointer file names the folder. Early versions had none, and used the cache folder. */
function lmStudioHome(machine: Machine): string {
  const pointer = inHome(machine, '.lmstudio-home-pointer');
  const usual = inHome(machine, '.lmstudio');
  const candidates = [
    machine.exists(pointer) ? machine.read(pointer).trim() : '',
    usual,
    inHome(machine, '.cache', 'lm-studio'),
  ];
  return candidates.find((folder) => folder && machine.exists(folder)) ?? usual;
}
