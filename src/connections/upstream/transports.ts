import { createRequire } from 'node:module';
import {
  ProtocolError,
  SdkHttpError,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { CommandSource, RemoteSource } from '../../store/context/connection-shapes.ts';
import { guardedFetch, MAX_ANSWER_BYTES } from './fetch.ts';

/** A server, with all that is sent to it to be let in. */
export interface Target {
  id: string;
  source: RemoteSource | CommandSource;
  headers?: Record<string, string>;
  env?: Record<string, string>;
}

export interface Approach {
  transport: Transport;
  mode: 'auto' | 'legacy';
}

export function firstApproach({ source, headers, env }: Target): Approach {
  if (source.type === 'command') {
    // Probing for the newer revision would start every command twice.
    return { transport: commandTransport(source, env), mode: 'legacy' };
  }
  const transport = remoteTransport(StreamableHTTPClientTransport, source, headers);
  return { transport, mode: 'auto' };
}

/** For a command that speaks only the newer revision, and a URL that serves only HTTP+SSE. */
export function secondApproach(target: Target, failure: unknown): Approach | undefined {
  const { source, headers, env } = target;
  if (source.type === 'command') {
    return failure instanceof ProtocolError
      ? { transport: commandTransport(source, env), mode: 'auto' }
      : undefined;
  }
  if (failure instanceof SdkHttpError && [404, 405].includes(failure.status)) {
    return { transport: remoteTransport(SSEClientTransport, source, headers), mode: 'legacy' };
  }
  return undefined;
}

/** The SDK follows a redirect only within the origin, so `headers` reach no other server. */
function remoteTransport(
  Kind: typeof StreamableHTTPClientTransport | typeof SSEClientTransport,
  source: RemoteSource,
  headers?: Record<string, string>,
): Transport {
  return new Kind(new URL(source.url), { fetch: guardedFetch(source), requestInit: { headers } });
}

/** The SDK adds only PATH, HOME and the like to `env`. What a command logs may hold its secrets. */
function commandTransport(source: CommandSource, env?: Record<string, string>): Transport {
  const options = { cwd: source.cwd, env, maxBufferSize: MAX_ANSWER_BYTES };
  return new StdioClientTransport({ ...tethered(source), ...options, stderr: 'ignore' });
}

/** On Windows, Node puts a child in a job that the system ends with its parent. */
function tethered({ command, args }: CommandSource): { command: string; args: string[] } {
  if (process.platform === 'win32') {
    return { command, args };
  }
  const tether = createRequire(import.meta.url).resolve('#dist/connections/upstream/tether.js');
  return { command: process.execPath, args: [tether, command, ...args] };
}
