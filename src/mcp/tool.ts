import type { Operation } from '../access/operation.ts';
import type { Services } from '../host/host.ts';
import type { StoredItem } from '../pcp/framing.ts';
import type { JsonObject } from '../pcp/json.ts';

export interface Hints {
  readOnlyHint: boolean;
  destructiveHint: boolean;
  idempotentHint: boolean;
  openWorldHint?: boolean;
}

export const READS: Hints = { readOnlyHint: true, destructiveHint: false, idempotentHint: true };

/** It loses nothing, and a repeat changes nothing more. */
export const CHANGES: Hints = { readOnlyHint: false, destructiveHint: false, idempotentHint: true };

export const REMOVES: Hints = { readOnlyHint: false, destructiveHint: true, idempotentHint: true };

/** An output as a text block shows it: stored text goes in `stored`, and never in `facts`. */
export interface Presentation {
  facts: object;
  stored: StoredItem[];
}

/** An operation as MCP offers it. Its name is the operation's action: see `translate` for another. */
export interface Tool<Input = unknown, Output extends object = object> {
  title: string;
  /** Starts with when to call it, since some clients show no server instructions. Under 2 KB. */
  description: string;
  hints: Hints;
  /** Claude Code shows a model only the names of other tools, until it searches for them. */
  isAlwaysLoaded?: boolean;
  operation: Operation<Input, Output, Services>;
  /** Another server's input schema. Arguments then go on as they were sent, for it to check. */
  upstreamSchema?: JsonObject;
  /** Frames stored text. Without any, the text block is plain JSON, and any notice is the output's. */
  present?(output: Output): Presentation;
  /** A file to fetch, which goes beside the text as a `resource_link`. */
  link?(output: Output): { uri: string; name: string; size: number };
  /** Its output is one `result`, framed already, and a failure is a `result` that starts `Error`. */
  answersInMarkdown?: boolean;
  /** A failure is a JSON result with `error`. */
  failsInJson?: boolean;
  /** What to ask the person first, where the client can. It may quote nothing but the input. */
  question?(input: Input): string | undefined;
}

export function defineTool<Input, Output extends object>(tool: Tool<Input, Output>): Tool {
  return tool;
}
