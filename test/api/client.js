import Ajv from 'ajv/dist/2020.js';
import { expect } from 'vitest';
import { describeApi } from '../../src/http/api/openapi.ts';
import { createManagementToken } from '../../src/people/management-tokens.ts';

const ajv = new Ajv({ strict: false, validateFormats: false });
const { paths } = describeApi();

function expectAsDescribed(method, { pathname }, { status, body }) {
  const [, item] = Object.entries(paths).find(([path]) =>
    new RegExp(`^${path.replace(/\{\w+\}/g, '[^/]+')}$`).test(pathname),
  );
  const { schema } = item[method.toLowerCase()].responses[status].content['application/json'];
  expect(ajv.validate(schema, body), ajv.errorsText()).toBe(true);
}

/** Sends requests such as `GET /me`, and holds each success against the OpenAPI description. */
export function apiAt({ origin }, handle, headers = {}) {
  async function send(address, json, more = {}) {
    const [method, path = ''] = address.split(' ');
    const url = new URL(`/api/contexts${handle && `/${handle}`}${path}`, origin);
    const response = await fetch(url, {
      method,
      headers: { ...(json && { 'content-type': 'application/json' }), ...headers, ...more },
      body: json && (typeof json === 'string' ? json : JSON.stringify(json)),
    });
    expect(response.headers.get('cache-control')).toBe('no-store');
    const answer = { status: response.status, body: await response.json() };
    if (response.ok) {
      expectAsDescribed(method, url, answer);
    }
    return answer;
  }

  async function ok(...request) {
    const { body } = await send(...request);
    expect(body.error).toBeUndefined();
    return body;
  }

  return { send, ok, status: async (...request) => (await send(...request)).status };
}

export const bearer = (token) => ({ authorization: `Bearer ${token}` });

/** `place` is a Holdall, for its first context, or a further context of it. */
export async function scriptAt(holdall, handle = 'me', place = holdall, terms = {}) {
  const made = await place.asOwner(createManagementToken, { name: 'script', ...terms });
  return { ...apiAt(holdall, handle, bearer(made.token)), ...made };
}
