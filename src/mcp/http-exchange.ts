import {
  createMcpHandler,
  isLegacyRequest,
  type McpServerFactory,
  type Server,
  WebStandardStreamableHTTPServerTransport,
} from '@modelcontextprotocol/server';

const BOTH_FORMS = 'application/json, text/event-stream';

const serverOf: McpServerFactory = ({ authInfo }) => authInfo?.extra?.server as Server;
const answerPlainly = createMcpHandler(serverOf, { legacy: 'reject' });
const answerAsStream = createMcpHandler(serverOf, { legacy: 'reject', responseMode: 'sse' });

/**
 * Answers one authenticated POST, with no session, in the revision that it came in. The reply is
 * JSON, which no proxy buffers, unless the client accepts only a stream.
 */
export async function exchange(server: Server, sent: Request, body: unknown): Promise<Response> {
  const accept = sent.headers.get('accept') ?? '';
  const wantsStream = accept.includes('text/event-stream') && !/json|\*\/\*/.test(accept);
  const request = accept === BOTH_FORMS ? sent : acceptingBothForms(sent);

  if (await isLegacyRequest(request, body)) {
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: undefined,
      enableJsonResponse: !wantsStream,
    });
    await server.connect(transport);
    return transport.handleRequest(request, { parsedBody: body });
  }

  // `authInfo` is the SDK's one way to hand a value from the request to the factory.
  const authInfo = { token: '', clientId: '', scopes: [], extra: { server } };
  const handler = wantsStream ? answerAsStream : answerPlainly;
  return handler.fetch(request, { parsedBody: body, authInfo });
}

/** The SDK refuses any `Accept` that does not name both, and real clients send all sorts. */
function acceptingBothForms(request: Request): Request {
  const headers = new Headers(request.headers);
  headers.set('accept', BOTH_FORMS);
  return new Request(request.url, { method: request.method, headers, signal: request.signal });
}
