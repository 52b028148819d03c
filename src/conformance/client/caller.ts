import { setTimeout as sleep } from 'node:timers/promises';
import type { JsonObject } from '../../pcp/json.ts';
import { SECOND } from '../../pcp/time.ts';
import type { Evidence } from '../evidence.ts';
import { Interrupted, needed, Unchecked } from '../stops.ts';
import { inspect } from './inspect.ts';
import type { Answer, Mcp, Message } from './mcp.ts';
import { type Outcome, outcomeOf } from './outcome.ts';
import {
  isStandardTool,
  type ListedTool,
  OUTPUTS,
  type Output,
  READING_TOOLS,
  type StandardTool,
  toolListSchema,
} from './tool-shapes.ts';

const MAX_LIST_PAGES = 20;
const WAITS_WHEN_LIMITED = [5, 20, 40].map((seconds) => seconds * SECOND);

export interface CallerTerms {
  /** How reasons speak of the token. */
  label: string;
  mayWrite: boolean;
  evidence: Evidence;
}

/** Calls tools with one token, in whichever revision of MCP the server speaks. */
export class Caller {
  /** As listed when it connected. */
  tools: ListedTool[] = [];

  private constructor(
    readonly mcp: Mcp,
    private readonly send: (message: Message) => Promise<Answer>,
    private readonly terms: CallerTerms,
  ) {}

  static async connect(mcp: Mcp, terms: CallerTerms): Promise<Caller> {
    const { result, session } = await mcp.handshake();
    const send = (message: Message) =>
      result ? mcp.postInSession(message, session) : mcp.postStateless(message);
    const caller = new Caller(mcp, send, terms);
    caller.tools = await caller.listTools();
    return caller;
  }

  async listTools(): Promise<ListedTool[]> {
    const tools: ListedTool[] = [];
    let cursor: string | undefined;
    for (let page = 0; page < MAX_LIST_PAGES && (page === 0 || cursor); page++) {
      const { result, summary } = await this.send({ method: 'tools/list', params: { cursor } });
      const refusal = `the server lists no tools for ${this.terms.label} (${summary})`;
      const list = needed(toolListSchema.safeParse(result).data, refusal);
      tools.push(...list.tools);
      cursor = list.nextCursor;
    }
    return tools;
  }

  listed(name: string): ListedTool | undefined {
    return this.tools.find((tool) => tool.name === name);
  }

  /** Every tool call passes here, so this is what keeps a run read-only. */
  async call<Name extends string>(name: Name, args: JsonObject = {}) {
    needed(this.terms.mayWrite || READING_TOOLS.includes(name), 'needs --allow-writes');
    const outcome = await this.#callPatiently({ name, arguments: args });
    inspect(this.terms.evidence, name, this.listed(name), outcome);
    const structured = outcome.answer.result?.structuredContent;
    const isReadable = outcome.succeeded && isStandardTool(name);
    const value = isReadable ? OUTPUTS[name as StandardTool].safeParse(structured).data : undefined;
    return { ...outcome, value } as Outcome<Output<Name>>;
  }

  /** For a call that ought to be refused, or to show nothing. A breakdown proves neither. */
  async probe<Name extends StandardTool>(name: Name, args?: JsonObject) {
    const outcome = await this.call(name, args);
    const brokeDown = outcome.answer.status >= 500 || outcome.code === 'internal';
    return needed(!brokeDown && outcome, `${name} gave ${outcome.summary} for ${this.terms.label}`);
  }

  /** For a call that only prepares or confirms. If it fails, nothing is proved either way. */
  async get<Name extends StandardTool>(name: Name, args?: JsonObject): Promise<Output<Name>> {
    return this.valueOf(name, await this.call(name, args));
  }

  valueOf<Value>(name: string, { value, missingScopes, succeeded, summary }: Outcome<Value>) {
    const { label } = this.terms;
    if (missingScopes) {
      throw new Unchecked(`needs ${missingScopes.join(' and ')} in ${label}`);
    }
    const got = succeeded ? 'a malformed result' : summary;
    return needed(value, `${name} gave ${got} for ${label}`);
  }

  async #callPatiently(params: JsonObject): Promise<Outcome> {
    for (const wait of [0, ...WAITS_WHEN_LIMITED]) {
      if (wait > 0) {
        await sleep(wait);
      }
      const outcome = outcomeOf(await this.send({ method: 'tools/call', params }));
      if (outcome.code === 'locked') {
        throw new Interrupted('the context is locked');
      }
      if (outcome.code !== 'rate_limited') {
        return outcome;
      }
    }
    throw new Interrupted('the server limits the rate of calls too tightly');
  }
}
