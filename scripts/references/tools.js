import { publishInput } from '#dist/mcp/published-schema.js';
import { TOOLSETS } from '#dist/mcp/toolset.js';
import { code, linksTo, nested, prose } from './markdown.js';
import { needsOf } from './needs.js';

const nameOf = (tool) => tool.operation.action;

export function toolReference() {
  return [
    '# Tool reference',
    'Every tool, with what a grant needs to be offered it. Some arguments need more, such as those\n' +
      'for [sensitive pages](tools.md#sensitive-pages). Arguments in **bold** are required, and\n' +
      '`profile.*` stands for the profile or any of its extensions.\n' +
      '[Tools](tools.md) explains how they behave, and [MCP](mcp.md#toolsets) how to choose a set.',
    linksTo(Object.keys(TOOLSETS)),
    ...Object.entries(TOOLSETS).flatMap(([name, tools]) => toolset(name, tools)),
  ];
}

function toolset(name, tools) {
  const own = name === 'pcp' ? tools : tools.filter((tool) => !TOOLSETS.pcp.includes(tool));
  const firstUses = new Map();
  return [
    `## ${name}`,
    ...(own.length < tools.length ? ['The tools of `pcp`, and these.'] : []),
    ...own.flatMap((tool) => section(tool, firstUses)),
  ];
}

function section(tool, firstUses) {
  const [purpose] = tool.description.split(/(?<=\.)\s/);
  const lines = argumentsOf(publishInput(tool.operation.input)).flatMap(([line, ...members]) => {
    // An object that several tools take is spelt out once.
    const key = members.join('\n');
    if (key && firstUses.has(key)) {
      return [`${line} As in ${code(firstUses.get(key))}.`];
    }
    firstUses.set(key, nameOf(tool));
    return [line, ...members];
  });
  return [
    `### ${nameOf(tool)}`,
    `${prose(purpose)}\n**Needs:** ${needsOf(tool.operation)}.`,
    ...(lines.length > 0 ? [lines.join('\n')] : []),
  ];
}

/** The lines of each argument: its own, then those of its members. */
function argumentsOf({ properties = {}, required = [] }) {
  return Object.entries(properties).map(([name, schema]) => {
    const term = required.includes(name) ? `**${code(name)}**` : code(name);
    const line = `- ${term} (${factsOf(schema).join(', ')}). ${prose(schema.description ?? '')}`;
    return [line.trimEnd(), ...nested(argumentsOf(schema.items ?? schema).flat())];
  });
}

function factsOf(schema) {
  const { minimum, maximum } = schema;
  return [
    typeOf(schema),
    maximum !== undefined &&
      (minimum === undefined ? `up to ${maximum}` : `${minimum} to ${maximum}`),
    schema.default !== undefined && `default ${code(JSON.stringify(schema.default))}`,
  ].filter(Boolean);
}

function typeOf(schema) {
  if (schema.type === 'array') {
    return `list of ${typeOf(schema.items)}`;
  }
  return schema.enum?.map(code).join(' | ') ?? schema.type ?? 'any';
}
