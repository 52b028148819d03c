import { setTimeout as delay } from 'node:timers/promises';
import {
  type CallToolResult,
  Client,
  InsufficientScopeError,
  ProtocolError,
  SdkHttpError,
  SseError,
  StreamableHTTPClientTransport,
  type Tool,
  type Transport,
} from '@modelcontextprotocol/client';
import { PcpError } from '../../pcp/errors.ts';
import type { JsonObject } from '../../pcp/json.ts';
import { SECOND } from '../../pcp/time.ts';
import { MAX_TIMEOUT_SECONDS } from '../time-limit.ts';
import { failureOf, SignInNeeded } from './failures.ts';
import { type Approach, firstApproach, secondApproach, type Target } from './transports.ts';

/** The SDK's own limit would otherwise cut in before a connection's. */
const timeout = MAX_TIMEOUT_SECONDS * SECOND;

/** One MCP client of one server. It declares no capability, so the server can ask nothing of us. */
export class Session {
  /** Set once it is of no more use: closed by either side, or left in doubt by a failure. */
  isSpent = false;
  readonly #closed = new AbortController();
  #transport: Transport | undefined;
  #opening: Promise<Client> | undefined;

  constructor(
    private readonly target: Target,
    private readonly version: string,
  ) {}

  tools(signal: AbortSignal): Promise<Tool[]> {
    return this.#ask(signal, async (client) => {
      const options = { signal, timeout, cacheMode: 'bypass' } as const;
      return (await client.listTools(undefined, options)).tools;
    });
  }

  /** A refusal by JSON-RPC is given as a failed result, since it too says what to correct. */
  call(tool: Tool, args: JsonObject, signal: AbortSignal): Promise<CallToolResult> {
    // Without its output schema, which the SDK would compile and run: it is a stranger's.
    const options = { signal, timeout, toolDefinition: { ...tool, outputSchema: undefined } };
    return this.#ask(signal, (client) =>
      client.callTool({ name: tool.name, arguments: args }, options).catch((error) => {
        if (error instanceof ProtocolError) {
          return { isError: true, content: [{ type: 'text' as const, text: error.message }] };
        }
        throw error;
      }),
    );
  }

  async close(): Promise<void> {
    this.isSpent = true;
    this.#closed.abort();
    const transport = this.#transport;
    if (transport instanceof StreamableHTTPClientTransport) {
      const farewell = transport.terminateSession().catch(() => {});
      await Promise.race([farewell, delay(SECOND, undefined, { ref: false })]);
    }
    await transport?.close().catch(() => {});
  }

  async #ask<T>(signal: AbortSignal, request: (client: Client) => Promise<T>): Promise<T> {
    try {
      this.#opening ??= this.#open();
      const client = await this.#opening;
      signal.throwIfAborted();
      return await request(client);
    } catch (error) {
      this.isSpent = true;
      throw this.#explain(error);
    }
  }

  async #open(): Promise<Client> {
    try {
      return await this.#connect(firstApproach(this.target));
    } catch (error) {
      await this.#transport?.close();
      const approach = !this.isSpent && secondApproach(this.target, error);
      if (!approach) {
        throw error;
      }
      return this.#connect(approach);
    }
  }

  async #connect(approach: Approach): Promise<Client> {
    const info = { name: 'holdall', title: 'Holdall', version: this.version };
    const client = new Client(info, { versionNegotiation: { mode: approach.mode } });
    this.#transport = approach.transport;
    await client.connect(approach.transport, { timeout, signal: this.#closed.signal });
    client.onclose = () => {
      this.isSpent = true;
    };
    return client;
  }

  #explain(error: unknown): PcpError {
    const { id, source } = this.target;
    const status = statusOf(error);
    if (status === 401) {
      return new SignInNeeded(id);
    }
    if (status === 403) {
      return new PcpError(
        'forbidden',
        `the sign-in that ${id} has at its server does not allow it`,
      );
    }
    if (status === 429) {
      return new PcpError('rate_limited', `${id} is getting too many calls; try again later`);
    }
    if (source.type === 'command') {
      return failureOf(id, error, 'did not start, or ended; its command may say why in a terminal');
    }
    return failureOf(id, error, status ? `answered with status ${status}` : 'gave no MCP answer');
  }
}

function statusOf(error: unknown): number | undefined {
  if (error instanceof InsufficientScopeError) {
    return 403;
  }
  if (error instanceof SseError) {
    return error.code;
  }
  return error instanceof SdkHttpError ? error.status : undefined;
}
