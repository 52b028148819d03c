import { z } from 'zod';
import type { Operation } from '../../access/operation.ts';
import type { Services } from '../../host/host.ts';
import type { ErrorCode } from '../../pcp/errors.ts';
import type { JsonObject } from '../../pcp/json.ts';

export const CONTEXTS_PATH = '/api/contexts';

export const BYTES = 'application/octet-stream';
export const JSON_LINES = 'application/x-ndjson';
/** Not in the query, which proxies log. */
export const PASSPHRASE_HEADER = 'Archive-Passphrase';

export const STATUS_OF = {
  invalid_input: 400,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  locked: 423,
  rate_limited: 429,
  internal: 500,
  unsupported: 501,
} as const satisfies Record<ErrorCode, number>;

type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

/** An operation at an address. What it may do, and for whom, is the operation's affair. */
export interface Route {
  method: Method;
  /** Under a context. `{name}` is an argument of the operation. */
  path: string;
  operation: Operation<unknown, unknown, Services>;
  summary: string;
  status?: 201;
  /** Its output is a `Download`, which is sent as a file. */
  isDownload?: true;
  /** The one argument that the body is. The others then go in the query. */
  bodyIs?: string;
  /** The body is a file, which the operation gets as `content`. */
  isUpload?: true;
  /** Run in its place, by the body's `enabled`, so that the access log says which it was. */
  byEnabled?: Record<`${boolean}`, Route['operation']>;
}

/** It keeps the types of its address and operation, from which the dashboard's client gets its own. */
export function route<Address extends `${Method} /${string}`, Run extends Route['operation']>(
  address: Address,
  operation: Run,
  summary: string,
  options?: Pick<Route, 'status' | 'isDownload' | 'isUpload' | 'bodyIs' | 'byEnabled'>,
): Omit<Route, 'operation'> & { address: Address; operation: Run } {
  const [method, path] = address.split(' ') as [Method, string];
  return { address, method, path, operation, summary, ...options };
}

export const CREATES = { status: 201 } as const;
export const DOWNLOADS = { isDownload: true } as const;

export function hasBody({ method }: Route): boolean {
  return method !== 'GET' && method !== 'DELETE';
}

export interface Argument {
  name: string;
  place: 'path' | 'query' | 'body';
  required: boolean;
  schema: JsonObject;
}

export function jsonSchemaOf(schema: z.ZodType, io: 'input' | 'output'): JsonObject {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, { io, unrepresentable: 'any' });
  return rest;
}

const argumentsByRoute = new WeakMap<Route, Argument[]>();

/** Where each argument travels. Requests are read by this, and the description written from it. */
export function argumentsOf(route: Route): Argument[] {
  let found = argumentsByRoute.get(route);
  if (!found) {
    const { properties = {}, required = [] } = jsonSchemaOf(route.operation.input, 'input') as {
      properties?: Record<string, JsonObject>;
      required?: string[];
    };
    found = Object.entries(properties).map(([name, schema]) => ({
      name,
      place: placeOf(route, name),
      required: required.includes(name),
      schema,
    }));
    argumentsByRoute.set(route, found);
  }
  return found;
}

function placeOf(route: Route, name: string): Argument['place'] {
  if (route.path.includes(`{${name}}`)) {
    return 'path';
  }
  if (route.isUpload) {
    return ['content', 'passphrase'].includes(name) ? 'body' : 'query';
  }
  return hasBody(route) && name === (route.bodyIs ?? name) ? 'body' : 'query';
}
