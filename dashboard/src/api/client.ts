import type { Address, Input, Output } from './types.ts';

export class ApiError extends Error {
  override readonly name = 'ApiError';

  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

export const UNREACHABLE = new ApiError('unreachable', 'Holdall does not answer. Is it running?');

export function hasCode(error: unknown, code: string): boolean {
  return error instanceof ApiError && error.code === code;
}

/** What a proxy answers in Holdall's place is no JSON, so that counts as no answer. */
export function readAnswer<Answer>(status: number, text: string): Answer {
  let body: Answer & { error?: { code: string; message: string } };
  try {
    body = JSON.parse(text);
  } catch {
    throw status === 413
      ? new ApiError(
          'too_large',
          'That is too large for this server, or for a proxy in front of it.',
        )
      : UNREACHABLE;
  }
  if (status >= 400) {
    throw body.error ? new ApiError(body.error.code, body.error.message) : UNREACHABLE;
  }
  return body;
}

export async function request<Answer>(
  method: string,
  url: string,
  body?: unknown,
): Promise<Answer> {
  const json = { headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
  const response = await fetch(url, { method, ...(body !== undefined && json) }).catch(() => {
    throw UNREACHABLE;
  });
  return readAnswer(response.status, await response.text());
}

/** Fills a route's path. The arguments that are left over go in the query. */
export function urlOf(handle: string, address: Address, values: object): string {
  const left = new Map(Object.entries(values));
  const path = address.replace(/^\w+ /, '').replace(/\{(\w+)\}/g, (_, name) => {
    const value = left.get(name);
    left.delete(name);
    return encodeURIComponent(value);
  });
  const pairs = [...left].flatMap(([name, value]) =>
    [value ?? []].flat().map((member) => [name, String(member)]),
  );
  const query = pairs.length > 0 ? `?${new URLSearchParams(pairs)}` : '';
  return `/api/contexts/${handle}${path}${query}`;
}

export type Api = <At extends Address>(address: At, input: Input<At>) => Promise<Output<At>>;

export function apiAt(handle: string): Api {
  return (address, input) => {
    const method = address.slice(0, address.indexOf(' '));
    if (method === 'GET' || method === 'DELETE') {
      return request(method, urlOf(handle, address, input as object));
    }
    if (address === 'PATCH /profile') {
      const { patch, ...query } = input as Input<'PATCH /profile'>;
      return request(method, urlOf(handle, address, query), patch);
    }
    const entries = Object.entries(input as object);
    const where = (inPath: boolean) =>
      Object.fromEntries(entries.filter(([name]) => address.includes(`{${name}}`) === inPath));
    return request(method, urlOf(handle, address, where(true)), where(false));
  };
}
