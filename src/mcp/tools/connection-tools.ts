import type { Caller } from '../../access/caller.ts';
import type { Call } from '../../access/operation.ts';
import { type OfferedTool, toolsOfConnection } from '../../connections/offered.ts';
import { connectionCategory, connectionOfScope, connectionScopes } from '../../pcp/connections.ts';
import type { StoredItem } from '../../pcp/framing.ts';
import { type Presentation, READS, type Tool } from '../tool.ts';

/** The worst is assumed: an upstream's own hints are a stranger's word. */
const WRITES = { readOnlyHint: false, destructiveHint: true, idempotentHint: false };

function toTool({ connectionId, access, inputSchema, ...tool }: OfferedTool): Tool {
  return {
    ...tool,
    hints: { ...(access === 'read' ? READS : WRITES), openWorldHint: true },
    upstreamSchema: inputSchema,
    present: (output) => present(connectionId, output),
  };
}

/** The members of a connection's outputs that hold a source's text. */
interface SourceText {
  path?: string;
  text?: string;
  data?: object;
  paths?: string[];
  results?: { path: string; text: string }[];
}

/** `data` is left out, since MCP has a server repeat it in its text. */
function present(id: string, output: SourceText): Presentation {
  const { path, text, data: _, paths, results = [], ...facts } = output;
  const item = (text: string, more?: object): StoredItem => ({
    attributes: { kind: 'connection', id, ...more },
    text,
  });
  const stored = results.map(({ text, ...more }) => item(text, more));
  if (paths) {
    stored.push(item(paths.join('\n')));
  }
  if (text !== undefined) {
    stored.push(item(text, { path }));
  }
  return { facts: 'results' in output ? { count: results.length, ...facts } : facts, stored };
}

export function reachesConnections({ scopes, keys }: Caller): boolean {
  return !keys.lockedBecause && scopes.some((scope) => connectionOfScope(scope) !== undefined);
}

/** Those of the connections for which the caller holds a scope. Most callers cost no query. */
export async function connectionToolsOf(call: Call): Promise<Tool[]> {
  const { scopes } = call.caller;
  if (!reachesConnections(call.caller)) {
    return [];
  }
  const tools: OfferedTool[] = [];
  for (const { id } of await call.records.connections.ids()) {
    if (connectionScopes(id).some((scope) => scopes.has(scope))) {
      call.trail.category(connectionCategory(id));
      tools.push(...(await toolsOfConnection(call, id)));
    }
  }
  return tools.map(toTool);
}

export async function connectionToolNamed(call: Call, name: string): Promise<Tool | undefined> {
  const [, id] = /^([a-z\d]{1,16})_/.exec(name) ?? [];
  const tools = id && !call.caller.keys.lockedBecause ? await toolsOfConnection(call, id) : [];
  const tool = tools.find(({ operation }) => operation.action === name);
  return tool && toTool(tool);
}
