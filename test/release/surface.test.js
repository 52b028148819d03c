// What people's scripts and assistants rely on. docs/releasing.md says what may change, and how.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { Command } from 'commander';
import { expect, it } from 'vitest';
import { COMMANDS } from '../../src/cli/program.ts';
import { argumentsOf } from '../../src/http/api/route.ts';
import { ROUTES } from '../../src/http/api/table/index.ts';
import { createApp } from '../../src/http/app.ts';
import { monitoringRoutes } from '../../src/http/monitoring/routes.ts';
import { PROMPTS } from '../../src/mcp/prompts/catalogue.ts';
import { publishInput, publishOutput } from '../../src/mcp/published-schema.ts';
import { TOOLSETS } from '../../src/mcp/toolset.ts';
import { startHoldall } from '../support/holdall.js';
import { linesOfSchema } from './schema-lines.js';

const indented = (lines) => lines.map((line) => `  ${line}`);

/** Not Vitest's own snapshots, which are written when absent, and rewritten by a flag. */
function expectPinned(name, lines) {
  const file = new URL(`surface/${name}.txt`, import.meta.url);
  const text = `${lines.join('\n')}\n`;
  if (process.env.HOLDALL_TEST_REPIN && !process.env.HOLDALL_TEST_ALL) {
    writeFileSync(file, text);
  }
  expect(text, 'If this is meant, see docs/releasing.md').toBe(readFileSync(file, 'utf8'));
}

function linesOfTool({ operation, hints }) {
  return [
    operation.action,
    ...indented([
      `hints ${JSON.stringify(hints)}`,
      ...linesOfSchema('input', publishInput(operation.input)),
      ...linesOfSchema('output', publishOutput(operation.output)),
    ]),
  ];
}

it.for(Object.keys(TOOLSETS))('the %s toolset is as pinned', (name) => {
  const isBorrowed = (tool) => name !== 'pcp' && TOOLSETS.pcp.includes(tool);
  const lines = TOOLSETS[name].flatMap((tool) =>
    isBorrowed(tool) ? `${tool.operation.action}, as in pcp` : linesOfTool(tool),
  );
  expectPinned(`tools-${name}`, lines);
});

it('prompts and resource templates are as pinned', async () => {
  const { client } = await (await startHoldall()).connect();
  const { resourceTemplates } = await client.listResourceTemplates();
  expectPinned('prompts-and-resources', [
    ...PROMPTS.map(({ name, argument }) => `prompt ${name}(${argument?.name ?? ''})`),
    ...resourceTemplates.map(({ name, uriTemplate }) => `resource ${name} ${uriTemplate}`),
  ]);
});

it('HTTP routes are as pinned', async () => {
  const { host } = await startHoldall({ settings: { HOLDALL_METRICS_TOKEN: 'x'.repeat(16) } });
  const { routes } = createApp(host, await monitoringRoutes(host, {}));
  // Middleware has a wildcard for both its method and its path.
  const lines = routes
    .filter(({ method, path }) => method !== 'ALL' || !path.endsWith('*'))
    .map(({ method, path }) => `${path} ${method}`);
  expectPinned('http-routes', [...new Set(lines)].sort());
});

it("the management API's inputs are as pinned", () => {
  const lines = ROUTES.flatMap((route) => [
    `${route.method} ${route.path} ${route.status ?? 200}`,
    ...indented(
      argumentsOf(route).flatMap(({ place, name, required, schema }) =>
        linesOfSchema(`${place} ${name}${required ? '' : '?'}`, schema),
      ),
    ),
  ]);
  expectPinned('api', lines);
});

function lineOfOption({ flags, mandatory, argChoices, defaultValue }) {
  const choices = argChoices && `one of ${argChoices.join(', ')}`;
  const usual = defaultValue !== undefined && `default ${JSON.stringify(defaultValue)}`;
  return [flags, mandatory && 'required', choices, usual].filter(Boolean).join('; ');
}

function linesOfCommand(command, parent) {
  const name = `${parent} ${[command.name(), ...command.aliases()].join('|')}`;
  const operands = command.registeredArguments.map((argument) => {
    const operand = argument.name() + (argument.variadic ? '...' : '');
    return argument.required ? `<${operand}>` : `[${operand}]`;
  });
  return [
    [name, ...operands].join(' '),
    ...indented(command.options.map(lineOfOption)),
    ...command.commands.flatMap((child) => linesOfCommand(child, name)),
  ];
}

it('commands and flags are as pinned', () => {
  const program = new Command();
  for (const addCommand of COMMANDS) {
    addCommand(program);
  }
  const lines = program.commands.flatMap((command) => linesOfCommand(command, 'holdall'));
  expectPinned('commands', lines);
});

it('settings are as pinned', () => {
  const source = new URL('../../src/', import.meta.url);
  const names = readdirSync(source, { recursive: true })
    .filter((name) => /\.tsx?$/.test(name))
    .flatMap((name) => readFileSync(new URL(name, source), 'utf8').match(/HOLDALL_\w+/g) ?? []);
  expectPinned('settings', [...new Set(names)].sort());
});
