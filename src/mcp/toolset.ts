import type { Tool as ToolListing } from '@modelcontextprotocol/server';
import { z } from 'zod';
import type { Caller } from '../access/caller.ts';
import { hasUserKeys } from '../access/custody.ts';
import { anyone, type Call, defineOperation } from '../access/operation.ts';
import type { Host } from '../host/host.ts';
import { DEFAULT_TOOLSET, type ToolsetName } from '../pcp/toolsets.ts';
import { clientHintsOf } from './client-hints.ts';
import { type ObjectSchema, publishInput, publishOutput } from './published-schema.ts';
import type { Tool } from './tool.ts';
import { CHATGPT_TOOLSET } from './tools/chatgpt-toolset.ts';
import {
  connectionToolNamed,
  connectionToolsOf,
  reachesConnections,
} from './tools/connection-tools.ts';
import { GENESYS_TOOLSET } from './tools/genesys/toolset.ts';
import { PCP_TOOLSET } from './tools/pcp-toolset.ts';
import { PLURALITY_TOOLSET } from './tools/plurality/toolset.ts';

/** Its schemas are built on first use, since that costs more than most calls. */
export interface PublishedTool extends Tool {
  readonly inputSchema: ObjectSchema;
  readonly listing: ToolListing;
}

function publish(tool: Tool): PublishedTool {
  const { title, description, hints, operation } = tool;
  let inputSchema = tool.upstreamSchema as ObjectSchema | undefined;
  let listing: ToolListing | undefined;
  return {
    ...tool,
    get inputSchema() {
      inputSchema ??= publishInput(operation.input);
      return inputSchema;
    },
    get listing() {
      listing ??= {
        name: operation.action,
        title,
        description,
        inputSchema: this.inputSchema,
        outputSchema: publishOutput(operation.output),
        annotations: { title, openWorldHint: false, ...hints },
        _meta: clientHintsOf(tool),
      };
      return listing;
    },
  };
}

export const TOOLSETS: Record<ToolsetName, readonly Tool[]> = {
  pcp: PCP_TOOLSET,
  chatgpt: CHATGPT_TOOLSET,
  plurality: PLURALITY_TOOLSET,
  genesys: GENESYS_TOOLSET,
};

const published = new Map<ToolsetName, ReadonlyMap<string, PublishedTool>>();

function toolsOf({ grant }: Caller): ReadonlyMap<string, PublishedTool> {
  const name = grant?.toolset ?? DEFAULT_TOOLSET;
  let tools = published.get(name);
  if (!tools) {
    tools = new Map(TOOLSETS[name].map((tool) => [tool.operation.action, publish(tool)]));
    published.set(name, tools);
  }
  return tools;
}

/** Also finds a tool that the caller lacks the scopes for, so that it can be told which. */
export function findTool(caller: Caller, name: string): PublishedTool | undefined {
  return toolsOf(caller).get(name);
}

/** As `findTool`, and then among the connections' tools. */
export async function findAnyTool(
  host: Host,
  caller: Caller,
  name: string,
): Promise<PublishedTool | undefined> {
  const own = findTool(caller, name);
  if (own) {
    return own;
  }
  const tool = await host.runner.glance(caller, (call) => connectionToolNamed(call, name));
  return tool && publish(tool);
}

const listToolsOnRecord = defineOperation({
  action: 'tools.list',
  input: z.void(),
  output: z.custom<ToolListing[]>(),
  admit: anyone,
  categories: [],
  run: (call) => listTools(call),
});

/** Connections' settings are sealed, and under `user` custody every decryption is audited (U5). */
export function answerToolList(host: Host, caller: Caller): Promise<ToolListing[]> {
  return hasUserKeys(caller.context) && reachesConnections(caller)
    ? host.runner.run(caller, listToolsOnRecord, undefined)
    : host.runner.glance(caller, listTools);
}

export async function listTools(call: Call): Promise<ToolListing[]> {
  const { caller } = call;
  const own = toolsOf(caller);
  const connected = (await connectionToolsOf(call)).filter(
    ({ operation }) => !own.has(operation.action),
  );
  return [...own.values(), ...connected.map(publish)]
    .filter((tool) => tool.operation.admit(caller) === undefined)
    .map((tool) => tool.listing);
}
