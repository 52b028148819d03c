import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { CLIENTS } from '../../src/cli/connect/clients.ts';
import { entryIn, withEntry } from '../../src/cli/connect/config-format.ts';
import { jsonFormat } from '../../src/cli/connect/json-format.ts';
import { tomlFormat } from '../../src/cli/connect/toml-format.ts';

const HOMES = { darwin: '/Users/me', linux: '/home/me', win32: 'C:\\Users\\me' };

function configFile(id, platform, { env = {}, files = {} } = {}) {
  const exists = (path) => Object.keys(files).some((file) => file.startsWith(path));
  const machine = { platform, home: HOMES[platform], env, exists, read: (path) => files[path] };
  return CLIENTS.find((client) => client.id === id).configFile(machine);
}

describe('where each client keeps its config', () => {
  test.each([
    ['claude-code', '.claude.json'],
    ['cursor', '.cursor/mcp.json'],
    ['windsurf', '.codeium/windsurf/mcp_config.json'],
    ['codex', '.codex/config.toml'],
    ['gemini-cli', '.gemini/settings.json'],
    ['lm-studio', '.lmstudio/mcp.json'],
  ])('%s: in the home folder', (id, file) => {
    expect(configFile(id, 'darwin')).toBe(`/Users/me/${file}`);
    expect(configFile(id, 'linux')).toBe(`/home/me/${file}`);
    expect(configFile(id, 'win32')).toBe(`C:\\Users\\me\\${file.replaceAll('/', '\\')}`);
  });

  test.each([
    ['claude-desktop', 'Claude/claude_desktop_config.json'],
    ['vscode', 'Code/User/mcp.json'],
  ])("%s: among the system's app settings", (id, file) => {
    const onWindows = file.replaceAll('/', '\\');
    const env = { XDG_CONFIG_HOME: '/xdg', APPDATA: 'D:\\Roaming' };
    expect(configFile(id, 'darwin', { env })).toBe(`/Users/me/Library/Application Support/${file}`);
    expect(configFile(id, 'linux')).toBe(`/home/me/.config/${file}`);
    expect(configFile(id, 'linux', { env })).toBe(`/xdg/${file}`);
    expect(configFile(id, 'win32')).toBe(`C:\\Users\\me\\AppData\\Roaming\\${onWindows}`);
    expect(configFile(id, 'win32', { env })).toBe(`D:\\Roaming\\${onWindows}`);
  });

  test.each([
    ['codex', 'CODEX_HOME', '/else/config.toml'],
    ['claude-code', 'CLAUDE_CONFIG_DIR', '/else/.claude.json'],
    ['gemini-cli', 'GEMINI_CLI_HOME', '/else/.gemini/settings.json'],
  ])('%s follows %s, unless it is blank', (id, variable, file) => {
    expect(configFile(id, 'linux', { env: { [variable]: '/else' } })).toBe(file);
    expect(configFile(id, 'linux', { env: { [variable]: '' } })).toBe(configFile(id, 'linux'));
  });

  test('Claude Desktop from MSIX uses its private copy, but never hides a file that it reads', () => {
    const msix = 'C:\\Users\\me\\AppData\\Local\\Packages\\Claude_pzs8sxrjxfjjc';
    const copy = `${msix}\\LocalCache\\Roaming\\Claude\\claude_desktop_config.json`;
    const usual = configFile('claude-desktop', 'win32');
    const given = (...paths) =>
      configFile('claude-desktop', 'win32', { files: Object.fromEntries(paths.map((p) => [p])) });
    expect(given(msix)).toBe(copy);
    expect(given(copy, usual)).toBe(copy);
    expect(given(msix, usual)).toBe(usual);
  });

  test('LM Studio is found by its pointer, or in its old folder', () => {
    const old = { '/Users/me/.cache/lm-studio': '' };
    const moved = { ...old, '/Users/me/.lmstudio-home-pointer': '/big/lm\n', '/big/lm': '' };
    expect(configFile('lm-studio', 'darwin', { files: moved })).toBe('/big/lm/mcp.json');
    expect(configFile('lm-studio', 'darwin', { files: old })).toMatch('.cache/lm-studio/mcp.json');
  });
});

const JSON_FORMAT = jsonFormat('mcpServers');
const TOML_FORMAT = tomlFormat('mcp_servers');
const ENTRY = { command: 'C:\\Zoë\\"node"', args: ['stdio'], env: { HOLDALL_DATA: '/東京 $&' } };

const add = (format, text, entry = ENTRY) => withEntry(format, text, 'holdall', entry);
const remove = (format, text) => withEntry(format, text, 'holdall');

describe('editing a config', () => {
  const JSONC = `// mine
{
\t"big": 12345678901234567890, /* odd */
\t"mcpServers": { // servers
\t\t// the first
\t\t"other": {"command": "x",   "args": ["a"]}, // keep
\t},
}`;
  const TOML = `# mine
big = 9223372036854775807
since = 2026-01-01T00:00:00Z
prompt = """
[mcp_servers.holdall]
"""

[mcp_servers.other] # keep
args = [
  ["a"],
]
`;

  test.each([
    ['JSON', JSON_FORMAT, JSONC],
    ['JSON with CRLF', JSON_FORMAT, JSONC.replaceAll('\n', '\r\n')],
    ['TOML', TOML_FORMAT, TOML],
    ['TOML with CRLF', TOML_FORMAT, TOML.replaceAll('\n', '\r\n')],
  ])('%s: adding, changing and removing the entry restores every byte', (_name, format, text) => {
    const added = add(format, text);
    expect(entryIn(format, added, 'holdall')).toEqual(ENTRY);
    expect(new Set(added.match(/\r?\n/g)).size).toBe(1);
    expect(add(format, added)).toBe(added);
    const changed = add(format, added, { ...ENTRY, command: '/moved' });
    expect(entryIn(format, changed, 'holdall').command).toBe('/moved');
    expect(remove(format, changed)).toBe(text);
  });

  test.each(['', '\n', '// nothing yet', '{}', '{"a":1}', '{"mcpServers":{"b":{}}}'])(
    'JSON: %j takes the entry',
    (text) => {
      expect(entryIn(JSON_FORMAT, add(JSON_FORMAT, text), 'holdall')).toEqual(ENTRY);
    },
  );

  test('JSON: removal keeps every comment, wherever the client has moved the entry', () => {
    const gap = fc.constantFrom('', ' ', '\n  ', ' // note\n  ', '/* note */', '\r\n');
    const gaps = fc.array(gap, { minLength: 7, maxLength: 7 });
    const property = fc.property(gaps, fc.nat(2), (g, position) => {
      const members = ['"a":1', '"b":2'].toSpliced(position, 0, '"holdall":{}');
      const inside = members.map((member, at) => g[2 * at] + member + g[2 * at + 1]).join(',');
      const text = `{"mcpServers":{${inside}${g[6]}}}`;
      const left = remove(JSON_FORMAT, text);
      expect(left.match(/note/g)).toEqual(text.match(/note/g));
      const strict = left.replace(/\/\/ note|\/\* note \*\//g, '');
      expect(JSON.parse(strict)).toEqual({ mcpServers: { a: 1, b: 2 } });
    });
    fc.assert(property, { seed: 3, numRuns: 500 });
  });

  test('TOML: removal takes our scattered tables, and leaves the comments of the next', () => {
    const next = '\n# about b\n[mcp_servers.holdall2]\ncommand = "b"\n';
    const text = `[mcp_servers."holdall"]\ncommand = "x"\n${next}[mcp_servers.holdall.env]\nA = "1"`;
    expect(remove(TOML_FORMAT, text)).toBe(next);
  });

  test.each([
    [JSON_FORMAT, '{\n"key": "hunter2"\n"b": 1}', 'is not valid JSON (line 3: comma expected)'],
    [JSON_FORMAT, '[]', 'is not a JSON object'],
    [JSON_FORMAT, '{"mcpServers": []}', 'has a mcpServers that does not list servers by name'],
    [JSON_FORMAT, '{"mcpServers": {}, "mcpServers": {}}', 'has "mcpServers" twice'],
    [TOML_FORMAT, 'a = 1\nkey = hunter2', /^is not valid TOML \(line 2: invalid value\)$/],
    [TOML_FORMAT, 'mcp_servers = { a = { command = "x" } }', 'cannot be edited safely'],
    [TOML_FORMAT, '[mcp_servers]\nholdall = { command = "x" }', 'cannot be edited safely'],
  ])('refusal %#, which never quotes the file', (format, text, message) => {
    expect(() => add(format, text)).toThrow(message);
    expect(() => add(format, text)).not.toThrow('hunter2');
  });
});
