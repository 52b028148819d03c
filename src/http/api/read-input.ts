import { PcpError } from '../../pcp/errors.ts';
import { isJsonObject, type JsonObject } from '../../pcp/json.ts';
import { MAX_REQUEST_BYTES } from '../../pcp/limits.ts';
import { invalidInput } from '../../pcp/validation.ts';
import type { SiteContext } from '../../web/site.ts';
import { readJsonBody } from '../json-body.ts';
import { type Argument, argumentsOf, hasBody, type Route } from './route.ts';
import { readUpload } from './streams.ts';

/** Gathers an operation's arguments from the path, the query and the body. Its schema checks them. */
export async function readInput(c: SiteContext, route: Route): Promise<JsonObject> {
  const at = (place: Argument['place']) => argumentsOf(route).filter((it) => it.place === place);
  const query = c.req.queries();
  const body = await readBody(c, route);
  refuseUnknown(query, at('query'), 'query');
  refuseUnknown(body, at('body'), 'body');

  const input = { ...body };
  for (const { name, schema } of at('query')) {
    const values = query[name];
    if (values) {
      input[name] = fromQuery(name, schema, values);
    }
  }
  for (const { name } of at('path')) {
    input[name] = c.req.param(name);
  }
  return input;
}

async function readBody(c: SiteContext, route: Route): Promise<JsonObject> {
  if (route.isUpload) {
    return readUpload(c);
  }
  if (!hasBody(route)) {
    // Options that are ignored could make a deletion reach further than was meant.
    if (Number(c.req.header('content-length')) > 0 || c.req.header('transfer-encoding')) {
      throw invalidInput([`a ${route.method} takes no body; put its arguments in the query`]);
    }
    return {};
  }
  const body = await readJsonObject(c);
  return route.bodyIs ? { [route.bodyIs]: body } : body;
}

export async function readJsonObject(c: SiteContext): Promise<JsonObject> {
  // No form can send these types, and no other site's script without asking first.
  if (!/^application\/(merge-patch\+)?json\s*(;|$)/i.test(c.req.header('content-type') ?? '')) {
    throw invalidInput(['send Content-Type: application/json, and at least {}']);
  }
  const body = await readJsonBody(c.env.incoming);
  if ('problem' in body && body.problem === 'too_large') {
    throw new PcpError('too_large', `send at most ${MAX_REQUEST_BYTES} bytes`);
  }
  if ('problem' in body || !isJsonObject(body.value)) {
    throw invalidInput(['the body must be a JSON object, encoded as UTF-8; send at least {}']);
  }
  return body.value;
}

/** A misspelt filter or option must not pass as none. */
function refuseUnknown(sent: object, known: readonly Argument[], place: string): void {
  const names = known.map(({ name }) => name);
  const unknown = Object.keys(sent).filter((name) => !names.includes(name));
  if (unknown.length > 0) {
    const takes = names.join(', ') || 'nothing';
    throw invalidInput(unknown.map((name) => `${name.slice(0, 64)}: the ${place} takes ${takes}`));
  }
}

/** What does not decode stays text, for the operation's schema to refuse. */
function fromQuery(name: string, { type }: JsonObject, values: string[]): unknown {
  if (type === 'array') {
    return values;
  }
  const [value = ''] = values;
  if (values.length > 1) {
    throw invalidInput([`${name}: give it once`]);
  }
  if (type === 'boolean' && /^(true|false)$/.test(value)) {
    return value === 'true';
  }
  if (type === 'object') {
    try {
      return JSON.parse(value);
    } catch {
      return value;
    }
  }
  const isNumber = (type === 'integer' || type === 'number') && /^-?\d+(\.\d+)?$/.test(value);
  return isNumber ? Number(value) : value;
}
