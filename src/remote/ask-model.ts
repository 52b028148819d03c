import type { IncomingMessage } from 'node:http';
import type { z } from 'zod';
import { SECOND } from '../pcp/time.ts';
import { FetchFailure, isFetchable, readAtMost } from './fetch-json.ts';
import { EndpointFailure, type ModelEndpoint } from './model-endpoint.ts';
import { send } from './send.ts';

const MAX_ANSWER_BYTES = 16 * 1024 * 1024;

const HINTS: Record<number, string> = {
  401: 'check its key',
  403: 'check its key',
  404: "check the model's name, and that the URL ends in /v1",
  429: 'it takes no more requests for now',
};

export interface ModelRequest<Answer> {
  path: string;
  body: object;
  answer: z.ZodType<Answer>;
  milliseconds: number;
  signal?: AbortSignal;
}

/** Follows no redirect, so that text and key go only where they were meant to. */
export async function askModel<Answer>(
  endpoint: ModelEndpoint,
  request: ModelRequest<Answer>,
): Promise<Answer> {
  const { milliseconds, signal } = request;
  signal?.throwIfAborted();
  const done = new AbortController();
  const abort = () => done.abort();
  const timer = setTimeout(abort, milliseconds);
  signal?.addEventListener('abort', abort);
  try {
    return await readAnswer(await post(endpoint, request, done.signal), request.answer);
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof EndpointFailure) {
      throw error;
    }
    throw done.signal.aborted
      ? new EndpointFailure(`gave no answer in ${milliseconds / SECOND} seconds`)
      : unreachable(endpoint, error);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
    abort();
  }
}

function post(
  { url: base, model, key, isPrivate }: ModelEndpoint,
  { path, body }: ModelRequest<unknown>,
  signal: AbortSignal,
): Promise<IncomingMessage> {
  const url = new URL(`${base.replace(/\/+$/, '')}/${path}`);
  if (!isPrivate && !isFetchable(url)) {
    throw new EndpointFailure('must be at an https URL with a host name');
  }
  const headers = {
    'content-type': 'application/json',
    'user-agent': 'Holdall',
    ...(key && { authorization: `Bearer ${key}` }),
  };
  const json = JSON.stringify({ model, ...body });
  return send(url, { isExempt: isPrivate, method: 'POST', headers, body: json, signal });
}

async function readAnswer<Answer>(response: IncomingMessage, schema: z.ZodType<Answer>) {
  const { statusCode: status = 0 } = response;
  if (status !== 200) {
    const hint = HINTS[status] ?? 'see its own log';
    throw new EndpointFailure(`answered with status ${status}: ${hint}`, status);
  }
  const text = await readAtMost(response, MAX_ANSWER_BYTES).catch((error: unknown) => {
    throw error instanceof FetchFailure ? new EndpointFailure('gave too long an answer') : error;
  });
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    throw new EndpointFailure("gave an answer that is not in OpenAI's format");
  }
}

/** Only the operator learns why, so that nobody else can map the host's network. */
function unreachable({ isPrivate }: ModelEndpoint, error: unknown): EndpointFailure {
  const { code = 'no connection' } = error as NodeJS.ErrnoException;
  return new EndpointFailure(
    isPrivate ? `could not be reached (${code})` : 'could not be reached at a public address',
  );
}
