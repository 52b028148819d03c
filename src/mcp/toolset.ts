import type { Tool as ToolListing } from '@modelcontextprotocol/server';
import type { Caller } from '../access/caller.ts';
import { type ObjectSchema, publishInput, publishOutput } from './published-schema.ts';
import type { Tool } from './tool.ts';
import { PCP_TOOLSET } from './tools/pcp-toolset.ts';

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

// Published once: building schemas for each request would cost more than most calls do.
const TOOLS = new Map(PCP_TOOLSET.map((tool) => [tool.operation.action, publish(tool)]));

/** Also finds a tool that this caller is not listed, so that it can be told what it lacks. */
export function findTool(name: string): PublishedTool | undefined {
  return TOOLS.get(name);
}

export function listTools(caller: Caller): ToolListing[] {
  return [...TOOLS.values()]
    .filter((tool) => tool.operation.admit(caller) === undefined)
    .map((tool) => tool.listing);
}
