import type { Tool as ToolListing } from '@modelcontextprotocol/server';
import type { Caller } from '../access/caller.ts';
import { DEFAULT_TOOLSET, type ToolsetName } from '../pcp/toolsets.ts';
import { type ObjectSchema, publishInput, publishOutput } from './published-schema.ts';
import type { Tool } from './tool.ts';
import { CHATGPT_TOOLSET } from './tools/chatgpt-toolset.ts';
import { GENESYS_TOOLSET } from './tools/genesys/toolset.ts';
import { PCP_TOOLSET } from './tools/pcp-toolset.ts';
import { PLURALITY_TOOLSET } from './tools/plurality/toolset.ts';

export interface PublishedTool extends Tool {
  inputSchema: ObjectSchema;
  listing: ToolListing;
}

function publish(tool: Tool): PublishedTool {
  const inputSchema = publishInput(tool.operation.input);
  const listing = {
    name: tool.operation.action,
    title: tool.title,
    description: tool.description,
    inputSchema,
    outputSchema: publishOutput(tool.operation.output),
    annotations: { title: tool.title, ...tool.hints, openWorldHint: false },
  };
  return { ...tool, inputSchema, listing };
}

const TOOLSETS: Record<ToolsetName, readonly Tool[]> = {
  pcp: PCP_TOOLSET,
  chatgpt: CHATGPT_TOOLSET,
  plurality: PLURALITY_TOOLSET,
  genesys: GENESYS_TOOLSET,
};

// Published once, on first use: building schemas for each request would cost more than most calls.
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

export function listTools(caller: Caller): ToolListing[] {
  return [...toolsOf(caller).values()]
    .filter((tool) => tool.operation.admit(caller) === undefined)
    .map((tool) => tool.listing);
}
