import { z } from 'zod';
import type { JsonObject } from '../../pcp/json.ts';
import { needed } from '../stops.ts';
import type { Http, Reply } from './http.ts';

export const RESOURCE_METADATA_PATH = '/.well-known/oauth-protected-resource';

/** RFC 9728 §3.1. */
export function resourceMetadataUrl({ origin, pathname }: URL): string {
  return origin + RESOURCE_METADATA_PATH + (pathname === '/' ? '' : pathname);
}

export interface Issuer {
  url: string;
  document: Reply;
  metadata: JsonObject;
}

export function issuersOf({ json }: Reply): string[] {
  return z.array(z.string()).catch([]).parse(json?.authorization_servers);
}

/** Looks where MCP's clients do, in their order. With no luck, it gives the first answer. */
export async function findIssuer(http: Http, resource: Reply): Promise<Issuer> {
  const url = needed(issuersOf(resource)[0], 'the resource metadata names no authorization server');
  const { origin, pathname } = http.permitted(url);
  const path = pathname.replace(/\/$/, '');
  const first = await http.send(`${origin}/.well-known/oauth-authorization-server${path}`);
  let document = first;
  for (const place of new Set([
    `${origin}/.well-known/openid-configuration${path}`,
    `${origin}${path}/.well-known/openid-configuration`,
  ])) {
    document = document.status === 200 ? document : await http.send(place);
  }
  return document.status === 200
    ? { url, document, metadata: document.json ?? {} }
    : { url, document: first, metadata: {} };
}

export function endpointOf({ metadata }: Issuer, name: string): string {
  const url = metadata[`${name}_endpoint`];
  return needed(typeof url === 'string' && url, `the server offers no ${name} endpoint`);
}
