import { z } from 'zod';
import { SetupError } from '../../pcp/errors.ts';
import { type Http, isLoopback, type Reply } from './http.ts';

export const DOCUMENT_PATH = '/.well-known/pcp.json';

const names = z.array(z.string()).catch([]);
const word = z.string().optional().catch(undefined);

/** Forgiving, so that a faulty document fails its own requirement and the run goes on. */
const contextSchema = z.object({
  mcp_endpoint: z.url({ protocol: /^https?$/ }),
  resource_metadata: word,
  authorization_server: word,
  kind: word,
  controller_type: word,
  profile: word,
  alternate_endpoints: names,
  features: names,
  connections: names,
  extensions: names,
  profile_extensions: names,
  conformance: names,
  encryption: z.object({ key_custody: word }).catch({ key_custody: undefined }),
});

export interface Described {
  /** The URL under which `.well-known/` lies. */
  base: string;
  document: Reply;
  context: z.infer<typeof contextSchema>;
}

export interface Target extends Described {
  endpoint: URL;
  /** The answer at the origin's own `.well-known/pcp.json`. */
  root: Reply;
  isMulti: boolean;
  isLocal: boolean;
}

/**
 * PCP does not say how to get from an endpoint to its base, so this climbs the path. A document
 * further up counts only if it names that endpoint: a mistyped URL must not lead to another context.
 */
export async function findDocument(http: Http, url: URL): Promise<Described | undefined> {
  const path = url.pathname.replace(DOCUMENT_PATH, '').replace(/\/$/, '');
  const segments = path.split('/');
  for (let depth = segments.length; depth > 0; depth--) {
    const base = url.origin + segments.slice(0, depth).join('/');
    const document = await http.send(base + DOCUMENT_PATH);
    const context = contextSchema.safeParse(document.json).data;
    const served = context && new URL(context.mcp_endpoint).pathname.replace(/\/$/, '');
    if (context && (depth === segments.length || served === path)) {
      return { base, document, context };
    }
  }
  return undefined;
}

export async function locate(http: Http, url: URL): Promise<Target> {
  const root = await http.send(url.origin + DOCUMENT_PATH);
  const isMulti = root.json?.multi_context === true;
  const described = await findDocument(http, url);
  if (!described) {
    throw new SetupError(`${url.origin}${url.pathname} is no PCP context: ${hintFrom(root)}`);
  }
  const endpoint = new URL(described.context.mcp_endpoint);
  if (endpoint.origin !== url.origin) {
    throw new SetupError(
      `that context is served from another origin. If you trust it, check ${endpoint.href}`,
    );
  }
  return { ...described, endpoint, root, isMulti, isLocal: isLoopback(url) };
}

function hintFrom({ json, summary }: Reply): string {
  const address = json?.context_url_template ?? json?.mcp_endpoint;
  return typeof address === 'string'
    ? `the server says to use ${address.slice(0, 200)}`
    : `${DOCUMENT_PATH} describes none (${summary})`;
}
