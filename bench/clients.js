import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';

export function succeeded(result) {
  if (!result || result.isError) {
    throw new Error(`A call failed: ${JSON.stringify(result)}`);
  }
  return result.structuredContent;
}

/** What an assistant waits for: the official SDK, with its own cost in every call. */
export async function officialClient({ url, token }) {
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  const client = new Client({ name: 'bench', version: '1' });
  // The SDK gives every request the same signal, on which listeners would pile up by the thousand.
  const withoutSignal = (to, init) => fetch(to, { ...init, signal: undefined });
  await client.connect(
    new StreamableHTTPClientTransport(new URL(url), { requestInit, fetch: withoutSignal }),
  );
  return {
    ping: () => client.ping(),
    call: async (name, args, options) =>
      succeeded(await client.callTool({ name, arguments: args }, options)),
  };
}

/** The cheapest client there can be, which leaves little but the server's share. */
export function bareClient({ url, token, agent = new Agent({ keepAlive: true }) }) {
  const headers = {
    authorization: `Bearer ${token}`,
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
    'mcp-protocol-version': '2025-11-25',
  };

  async function send(method, params) {
    const sent = request(url, { method: 'POST', agent, headers });
    sent.end(JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }));
    const [response] = await once(sent, 'response');
    return succeeded(JSON.parse(await text(response)).result);
  }

  return {
    ping: () => send('ping'),
    call: (name, args) => send('tools/call', { name, arguments: args }),
  };
}
