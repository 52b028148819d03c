import {
  createMcpHandler,
  isLegacyRequest,
  type McpServerFactory,
  type Server,
  WebStandardStreamableHTTPServerTransport,
} from '@modelcontextprotocol/server';
import type { Caller } from '../access/caller.ts';
import type { Host } from '../host/host.ts';
import { PcpError } from '../pcp/errors.ts';
import { isJsonObject } from '../pcp/json.ts';
import { createMcpServer } from './server.ts';
import { isListenRequest } from './subscriptions/open.ts';
import { listenOverHttp } from './subscriptions/over-http.ts';

const BOTH_FORMS = 'application/json, text/event-stream';

const serverOf: McpServerFactory = ({ authInfo }) => authInfo?.extra?.server as Server;
const answerPlainly = createMcpHandler(serverOf, { legacy: 'reject' });
const answerAsStream = createMcpHandler(serverOf, { legacy: 'reject', responseMode: 'sse' });

/** Who sent a request, and to which address. */
export interface Sender {
  caller: Caller;
  token: string;
  discoveryUrl: string;
}

/**
 * Answers one authenticated POST, with no session, in the revision that it came in. The reply is
 * JSON, which no proxy buffers, unless the client accepts only a stream or asks for what needs one.
 */
export async function exchange(
  host: Host,
  { caller, token, discoveryUrl }: Sender,
  sent: Request,
  body: unknown,
): Promise<Response> {
  const accept = sent.headers.get('accept') ?? '';
  const canStream = accept.includes('text/event-stream');
  const wantsStream = canStream && !/json|\*\/\*/.test(accept);
  const request = accept === BOTH_FORMS ? sent : acceptingBothForms(sent);

  const isLegacy = await isLegacyRequest(request, body);
  const server = await createMcpServer(host, async () => caller, {
    notifications: isLegacy ? 'none' : 'listen',
    canStream,
    discoveryUrl,
    onlyCallsTool: isJsonObject(body) && body.method === 'tools/call',
  });

  if (isLegacy) {
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: undefined,
      enableJsonResponse: !(wantsStream || (canStream && asksForProgress(body))),
    });
    await server.connect(transport);
    return transport.handleRequest(request, { parsedBody: body });
  }

  if (isListenRequest(body)) {
    const authenticate = async () => (await host.gate.byToken(token)) ?? tokenEnded();
    return listenOverHttp(host, authenticate, server, request, body);
  }

  // `authInfo` is the SDK's one way to hand a value from the request to the factory.
  const authInfo = { token: '', clientId: '', scopes: [], extra: { server } };
  const handler = wantsStream ? answerAsStream : answerPlainly;
  return handler.fetch(request, { parsedBody: body, authInfo });
}

function tokenEnded(): never {
  throw new PcpError('forbidden', 'this token has expired or was revoked');
}

function asksForProgress(body: unknown): boolean {
  const message = body as { params?: { _meta?: { progressToken?: unknown } } } | null;
  return message?.params?._meta?.progressToken !== undefined;
}

/** The SDK refuses any `Accept` that does not name both, and real clients send all sorts. */
function acceptingBothForms(request: Request): Request {
  const headers = new Headers(request.headers);
  headers.set('accept', BOTH_FORMS);
  return new Request(request.url, { method: request.method, headers, signal: request.signal });
}
