import {
  type CallToolResult,
  type InputRequiredResult,
  ProtocolError,
  ProtocolErrorCode,
} from '@modelcontextprotocol/server';
import type { Caller } from '../access/caller.ts';
import type { Oversight } from '../access/progress.ts';
import type { Host } from '../host/host.ts';
import { PcpError } from '../pcp/errors.ts';
import { frontmatterKeys } from '../pcp/frontmatter.ts';
import type { JsonObject } from '../pcp/json.ts';
import { invalidInput } from '../pcp/validation.ts';
import { type Confirmation, confirm } from './confirmation.ts';
import { readLeniently, unknownArguments } from './lenient-arguments.ts';
import { jsonErrorResult, markdownErrorResult, successResult } from './results.ts';
import { findAnyTool, type PublishedTool } from './toolset.ts';

export interface ToolCall {
  name: string;
  args: JsonObject;
  oversight: Oversight;
  confirmation: Confirmation;
}

/** Every `tools/call` is audited from here, whatever its fate. A failure throws its `PcpError`. */
export async function callTool(
  host: Host,
  caller: Caller,
  toolCall: ToolCall,
): Promise<CallToolResult | InputRequiredResult> {
  const tool = await findAnyTool(host, caller, toolCall.name);
  if (!tool && caller.keys.lockedBecause) {
    // Which tools its connections have is sealed too.
    const error = new PcpError('locked', caller.keys.lockedBecause);
    await host.runner.refuse(caller, { action: 'unknown_tool', categories: [] }, error);
    throw error;
  }
  if (!tool) {
    // The name is the caller's own text, so the log does not get it.
    const error = new PcpError('unsupported', 'Unknown tool. List the tools for their names.');
    await host.runner.refuse(caller, { action: 'unknown_tool', categories: [] }, error);
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, error.message);
  }
  try {
    return await runTool(host, caller, tool, toolCall);
  } catch (error) {
    if (tool.answersInMarkdown && error instanceof PcpError) {
      return markdownErrorResult(error);
    }
    if (tool.failsInJson && error instanceof PcpError) {
      return jsonErrorResult(error, toolCall.args);
    }
    throw error;
  }
}

async function runTool(
  host: Host,
  caller: Caller,
  tool: PublishedTool,
  { args, oversight, confirmation }: ToolCall,
): Promise<CallToolResult | InputRequiredResult> {
  if (tool.upstreamSchema) {
    return successResult(tool, await host.runner.run(caller, tool.operation, args, oversight), {});
  }

  // A misspelt option may cost a read some precision, but could make a write do something else,
  // or leave an export unencrypted.
  const unknown = unknownArguments(tool.inputSchema, args);
  const leavesNothing = tool.hints.readOnlyHint && tool.hints.idempotentHint;
  if (unknown.length > 0 && !leavesNothing) {
    const error = tool.operation.admit(caller, args) ?? unknownArgumentsError(tool, unknown);
    await host.runner.refuse(caller, tool.operation, error);
    throw error;
  }

  const input = readLeniently(tool.inputSchema, args);
  const question = await confirm(host, caller, tool, input, confirmation);
  if (question) {
    return question;
  }
  const output = await host.runner.run(caller, tool.operation, input, oversight);
  return successResult(tool, output, unknown.length > 0 ? { ignored_arguments: unknown } : {});
}

function unknownArgumentsError(tool: PublishedTool, unknown: readonly string[]): PcpError {
  const known = Object.keys(tool.inputSchema.properties ?? {});
  return invalidInput(
    unknown.map((name) =>
      known.includes('frontmatter') && Object.hasOwn(frontmatterKeys, name)
        ? `${name}: belongs inside frontmatter`
        : `${name}: is not an argument of this tool, which takes ${known.join(', ')}`,
    ),
  );
}
