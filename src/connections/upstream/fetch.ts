import type { IncomingMessage } from 'node:http';
import { Readable } from 'node:stream';
import { isFetchable } from '../../remote/fetch-json.ts';
import { send } from '../../remote/send.ts';
import type { RemoteSource } from '../../store/context/connection-shapes.ts';
import { Unreachable } from './failures.ts';

export const MAX_ANSWER_BYTES = 16 * 2 ** 20;
const WITHOUT_BODY = [204, 205, 304];

export type Fetch = (address: string | URL, init?: RequestInit) => Promise<Response>;

/** The operator's leave covers the URL's own origin, not any address that the server names. */
function isExempt(url: URL, source: RemoteSource): boolean {
  return source.isPrivate && url.origin === new URL(source.url).origin;
}

export function mayReach(url: URL, source: RemoteSource): boolean {
  return isExempt(url, source) || isFetchable(url);
}

/**
 * The `fetch` of every request for a connection. It follows no redirect by itself, so one that the
 * SDK follows comes through the guard again.
 */
export function guardedFetch(source: RemoteSource): Fetch {
  return async (address, { method, headers, body, signal } = {}) => {
    const url = new URL(address);
    if (!mayReach(url, source)) {
      throw new Unreachable('named an address that is not public https, which was not followed');
    }
    const answer = await send(url, {
      isExempt: isExempt(url, source),
      method,
      headers: { 'user-agent': 'Holdall', ...Object.fromEntries(new Headers(headers)) },
      body: body ? String(body) : undefined,
      signal: signal ?? undefined,
    }).catch((error: NodeJS.ErrnoException) => {
      // One answer for a private name and an unknown one, so that nobody can map the network.
      const why = isExempt(url, source) ? `(${error.code})` : 'at a public address';
      throw signal?.aborted ? error : new Unreachable(`could not be reached ${why}`);
    });
    return toResponse(answer);
  };
}

function toResponse(answer: IncomingMessage): Response {
  const status = answer.statusCode ?? 0;
  const headers = Object.entries(answer.headers).map(([name, value]): [string, string] => [
    name,
    String(value),
  ]);
  if (WITHOUT_BODY.includes(status)) {
    answer.resume();
    return new Response(null, { status, headers });
  }
  const body = (Readable.toWeb(answer) as ReadableStream<Uint8Array>).pipeThrough(capped());
  return new Response(body, { status, headers });
}

function capped(): TransformStream<Uint8Array, Uint8Array> {
  let size = 0;
  return new TransformStream({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > MAX_ANSWER_BYTES) {
        throw new Unreachable(`sent more than ${MAX_ANSWER_BYTES} bytes; ask it for less`);
      }
      controller.enqueue(chunk);
    },
  });
}
