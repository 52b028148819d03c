import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { expect, onTestFinished } from 'vitest';
import { expectValidPcp } from './pcp-schemas.js';

export const REVISIONS = ['2026-07-28', '2025-11-25'];

const isStandardTool = (name) => /^(profile|memory|context|audit|review|partition)_/.test(name);

/**
 * The official client, plus `call` and `fail`. Both check every result against PCP's schemas, so
 * each test of behaviour is also a test of shape.
 */
export async function connectOver(transport, { revision = REVISIONS[0], ...options } = {}) {
  const versionNegotiation = revision === REVISIONS[0] ? { mode: 'auto' } : undefined;
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation, ...options });
  await client.connect(transport);
  onTestFinished(() => client.close());

  const raw = (name, args = {}) => client.callTool({ name, arguments: args });

  /** The structured result of a call that must succeed. */
  async function call(name, args) {
    const result = await raw(name, args);
    expect(result.isError, result.content[0].text).toBeFalsy();
    if (isStandardTool(name)) {
      expectValidPcp(`tools.schema.json#/$defs/${name}_output`, result.structuredContent);
    }
    return result.structuredContent;
  }

  /** The error of a call that must fail. */
  async function fail(name, args) {
    const result = await raw(name, args);
    expect(result.isError, result.content[0].text).toBe(true);
    expectValidPcp('tools.schema.json#/$defs/error', result.structuredContent);
    const { error } = result.structuredContent;
    expect(result.content[0].text).toBe(`${error.code}: ${error.message}`);
    return error;
  }

  return { client, raw, call, fail };
}

export async function connectOverHttp(url, token, options) {
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  const transport = new StreamableHTTPClientTransport(new URL(url), { requestInit });
  return { ...(await connectOver(transport, options)), token };
}

/** One JSON-RPC request with nothing added, for what the official client would hide or refuse. */
export function postMcp(url, token, message, headers = {}) {
  return fetch(url, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      ...(token && { authorization: `Bearer ${token}` }),
      ...headers,
    },
    body: JSON.stringify(Array.isArray(message) ? message : { jsonrpc: '2.0', id: 1, ...message }),
  });
}

export function toolCall(name, args = {}) {
  return { method: 'tools/call', params: { name, arguments: args } };
}

/** Each listed tool as `name(required, optional=default)`. */
export async function signaturesOf(client) {
  return (await client.listTools()).tools.map(({ name, inputSchema }) => {
    const { properties, required = [] } = inputSchema;
    const names = Object.entries(properties).map(([key, schema]) =>
      required.includes(key) ? key : `${key}=${schema.default ?? null}`,
    );
    return `${name}(${names.join(', ')})`;
  });
}
