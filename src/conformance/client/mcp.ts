import { createParser } from 'eventsource-parser';
import { isJsonObject, type JsonObject } from '../../pcp/json.ts';
import { type Http, parseObject, type Reply } from './http.ts';

/** The revision with a handshake and sessions, and the one in which each request stands alone. */
export const HANDSHAKE_REVISION = '2025-11-25';
export const STATELESS_REVISION = '2026-07-28';

const CLIENT_INFO = { name: 'holdall-conformance', version: '1' };

export interface Message {
  method: string;
  params?: JsonObject;
}

export interface Answer extends Reply {
  result: JsonObject | undefined;
  /** A JSON-RPC error. */
  error: JsonObject | undefined;
}

export const INITIALIZE: Message = {
  method: 'initialize',
  params: { protocolVersion: HANDSHAKE_REVISION, capabilities: {}, clientInfo: CLIENT_INFO },
};

/** The parameters of a Bearer challenge, if the reply makes one. */
export function challengeOf({ headers }: Reply): Record<string, string> | undefined {
  const [, parameters] = /\bBearer\b(.*)/i.exec(headers['www-authenticate'] ?? '') ?? [];
  const pairs = parameters?.matchAll(/\b(\w+)\s*=\s*(?:"([^"]*)"|([^\s,]+))/g);
  return pairs && Object.fromEntries([...pairs].map(([, name, a, b]) => [name, a ?? b]));
}

/** JSON-RPC to one endpoint with one token. MCP's own client would hide what is to be checked. */
export class Mcp {
  #lastId = 0;

  constructor(
    private readonly http: Http,
    private readonly endpoint: URL,
    private readonly token?: string,
  ) {}

  async post(message: Message, headers: Record<string, string> = {}): Promise<Answer> {
    const id = message.method.startsWith('notifications/') ? undefined : ++this.#lastId;
    let streamed: JsonObject | undefined;
    const reply = await this.http.send(this.endpoint, {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        accept: 'application/json, text/event-stream',
        ...(this.token && { authorization: `Bearer ${this.token}` }),
        ...headers,
      },
      body: JSON.stringify({ jsonrpc: '2.0', id, ...message }),
      readUntil() {
        const parser = createParser({
          onEvent({ data }) {
            const event = parseObject(data);
            streamed ??= event?.id === id && !event?.method ? event : undefined;
          },
        });
        return (chunk) => {
          parser.feed(chunk);
          return streamed !== undefined;
        };
      },
    });
    const { result, error, jsonrpc } = streamed ?? reply.json ?? {};
    const rpcError = jsonrpc && isJsonObject(error) ? error : undefined;
    return {
      ...reply,
      result: reply.status === 200 && isJsonObject(result) ? result : undefined,
      error: rpcError,
      summary: rpcError ? `HTTP ${reply.status}, JSON-RPC error ${rpcError.code}` : reply.summary,
    };
  }

  /** As a client of the older revision sends it, within a session or without one. */
  postInSession(message: Message, session?: string): Promise<Answer> {
    const version = { 'mcp-protocol-version': HANDSHAKE_REVISION };
    return this.post(message, session ? { ...version, 'mcp-session-id': session } : version);
  }

  postStateless({ method, params }: Message): Promise<Answer> {
    const _meta = {
      'io.modelcontextprotocol/protocolVersion': STATELESS_REVISION,
      'io.modelcontextprotocol/clientCapabilities': {},
      'io.modelcontextprotocol/clientInfo': CLIENT_INFO,
    };
    return this.post(
      { method, params: { ...params, _meta } },
      {
        'mcp-protocol-version': STATELESS_REVISION,
        'mcp-method': method,
        ...(typeof params?.name === 'string' && { 'mcp-name': params.name }),
      },
    );
  }

  async handshake(): Promise<Answer & { session: string | undefined }> {
    const answer = await this.post(INITIALIZE);
    const session = answer.headers['mcp-session-id']?.toString();
    if (answer.result) {
      await this.postInSession({ method: 'notifications/initialized' }, session);
    }
    return { ...answer, session };
  }
}
