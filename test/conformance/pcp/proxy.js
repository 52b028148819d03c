import { once } from 'node:events';
import { request as httpRequest } from 'node:http';
import { text } from 'node:stream/consumers';
import { parseObject } from '../../../src/conformance/client/http.ts';
import { listenOnLoopback } from '../../support/loopback.js';

async function readMessage(message) {
  const { 'content-length': _, 'transfer-encoding': __, ...headers } = message.headers;
  const body = await text(message);
  return { headers, body, json: parseObject(body) };
}

const bodyOf = ({ json, body }) => (json ? JSON.stringify(json) : body);

/**
 * Stands in front of `proxy.upstream`, and records every request. `proxy.fault(request, forward)`
 * may change a request, its reply or both, or answer by itself.
 */
export async function startProxy() {
  const proxy = { requests: [] };

  async function forward(request) {
    const { method, headers } = request;
    const outgoing = httpRequest(proxy.upstream + request.url, { method, headers });
    const [incoming] = await once(outgoing.end(bodyOf(request)), 'response');
    return { status: incoming.statusCode, ...(await readMessage(incoming)) };
  }

  const { origin } = await listenOnLoopback(async (incoming, response) => {
    const { method, url } = incoming;
    const request = { method, url, ...(await readMessage(incoming)) };
    request.tool = request.json?.method === 'tools/call' ? request.json.params.name : undefined;
    request.args = request.json?.params?.arguments;
    request.token = request.headers.authorization?.replace('Bearer ', '');
    proxy.requests.push(request);
    const reply = await (proxy.fault?.(request, forward) ?? forward(request));
    response.writeHead(reply.status, reply.headers).end(bodyOf(reply));
  });
  return Object.assign(proxy, { origin });
}
