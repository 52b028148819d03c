import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Tool } from '@modelcontextprotocol/client';
import { hashSecret } from '../../keys/random.ts';
import { type Access, MAX_TOOL_NAME_LENGTH } from '../../pcp/connections.ts';
import { PcpError } from '../../pcp/errors.ts';
import { isJsonObject } from '../../pcp/json.ts';
import type { Connection, UpstreamTool } from '../../store/context/connection-shapes.ts';
import type { Conceal } from './conceal.ts';
import { plainSchema, visibleText } from './plain-schema.ts';

export const MAX_TOOLS = 500;
const MAX_TITLE_LENGTH = 100;
const MAX_DESCRIPTION_LENGTH = 1800;
const MAX_TOTAL_LENGTH = 2_000_000;

type Described = Omit<UpstreamTool, 'name'>;

export const TOOL_STATES = ['on', 'off', 'new', 'changed', 'gone'] as const;

export function stateOf({ decision, hash, isGone }: UpstreamTool): (typeof TOOL_STATES)[number] {
  if (isGone) {
    return 'gone';
  }
  if (!decision) {
    return 'new';
  }
  if (decision.access === 'off') {
    return 'off';
  }
  return decision.hash === hash ? 'on' : 'changed';
}

/** As approved. Until then it is a suggestion, in which an earlier "writes" outweighs any hint. */
export function accessOf({ decision, hash, claimsToOnlyRead }: UpstreamTool): Access {
  if (decision?.access === 'write' || (decision?.access === 'read' && decision.hash === hash)) {
    return decision.access;
  }
  return claimsToOnlyRead ? 'read' : 'write';
}

/** The order of an object's members is no part of a definition. */
export function hashOf(definition: Tool): string {
  const inOrder = (_name: string, value: unknown) =>
    isJsonObject(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  return hashSecret(JSON.stringify(definition, inOrder));
}

/** Undefined also where a server gives one name several meanings, since a call could get any. */
export function definitionOf(name: string, live: Tool[]): Tool | undefined {
  const namesakes = live.filter((definition) => definition.name === name);
  return new Set(namesakes.map(hashOf)).size === 1 ? namesakes[0] : undefined;
}

/** Bounded, because every `tools/list` reads it, and a few references can expand a thousandfold. */
export async function describeTools(id: string, live: Tool[], conceal: Conceal) {
  if (live.length > MAX_TOOLS) {
    throw new PcpError('too_large', `${id} has more than ${MAX_TOOLS} tools`);
  }
  const definitions = [...new Set(live.map(({ name }) => name))].flatMap(
    (name) => definitionOf(name, live) ?? [],
  );
  const described: Described[] = [];
  let length = 0;
  for (const definition of definitions) {
    const tool = describe(definition, conceal);
    length += JSON.stringify(tool).length;
    if (length > MAX_TOTAL_LENGTH) {
      throw new PcpError('too_large', `${id} describes its tools at too great a length`);
    }
    described.push(tool);
    await nextTurn();
  }
  return described;
}

function describe(definition: Tool, conceal: Conceal): Described {
  const concealed: Tool = JSON.parse(JSON.stringify(definition), (_name, value) =>
    typeof value === 'string' ? conceal(value) : value,
  );
  const { name, title, description = '', annotations, inputSchema } = concealed;
  const shownTitle = visibleText(title ?? annotations?.title ?? name, MAX_TITLE_LENGTH);
  return {
    upstreamName: definition.name,
    hash: hashOf(definition),
    title: shownTitle.replace(/\s+/g, ' ').trim() || 'Untitled tool',
    description: visibleText(description, MAX_DESCRIPTION_LENGTH),
    inputSchema: plainSchema(inputSchema),
    claimsToOnlyRead: annotations?.readOnlyHint === true,
  };
}

/** What is known once the server has listed `live`. Names and decisions carry over. */
export function mergeTools({ id, tools: known }: Connection, live: Described[]): UpstreamTool[] {
  const names = new Set(known.map(({ name }) => name));
  const listed = live.map((tool) => {
    const before = known.find(({ upstreamName }) => upstreamName === tool.upstreamName);
    const name = before?.name ?? freeName(id, tool.upstreamName, names);
    names.add(name);
    return { name, ...tool, decision: before?.decision };
  });
  // A server may list a tool only some of the time.
  const gone = known.filter(
    ({ name, decision }) => decision && !listed.some((tool) => tool.name === name),
  );
  return [...listed, ...gone.map((tool) => ({ ...tool, isGone: true }))];
}

/** PCP §6.1. */
function freeName(id: string, upstreamName: string, taken: ReadonlySet<string>): string {
  const words = upstreamName
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .match(/[a-z\d]+/g) ?? ['tool'];
  const saysId = words[0] === id && words.length > 1;
  const whole = (saysId ? words : [id, ...words]).join('_');
  for (let count = 1; ; count++) {
    const suffix = count > 1 ? `_${count}` : '';
    const name = whole.slice(0, MAX_TOOL_NAME_LENGTH - suffix.length).replace(/_$/, '') + suffix;
    if (!taken.has(name)) {
      return name;
    }
  }
}
