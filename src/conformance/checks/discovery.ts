import { PCP_VERSION } from '../../pcp/names.ts';
import type { Reply } from '../client/http.ts';
import { DOCUMENT_PATH, findDocument, type Target } from '../client/locate.ts';
import { INITIALIZE } from '../client/mcp.ts';
import { RESOURCE_METADATA_PATH, resourceMetadataUrl } from '../client/metadata.ts';
import { nonsense } from '../client/scratch.ts';
import { REQUIREMENTS } from '../requirements.ts';
import { check } from '../run.ts';
import { needed } from '../stops.ts';
import { contextDocumentSchema, rootDocumentSchema } from './discovery-schema.ts';

const MAX_ROUTES = 20;

function isJson404({ status, json }: Reply): boolean {
  return status === 404 && json !== undefined;
}

/** The base of a context that does not exist, and its endpoint if this context shows the way. */
function missingContext({ root, context }: Target): { base: string; endpoint: string | undefined } {
  const given = root.json?.context_url_template;
  const { data } = rootDocumentSchema.shape.context_url_template.safeParse(given);
  const template = needed(data, 'needs a valid context_url_template');
  const [before = '', after] = template.split('{context}');
  const name = nonsense();
  const endpoints = [context.mcp_endpoint, ...context.alternate_endpoints];
  const model = endpoints.find((endpoint) => endpoint.startsWith(before));
  const endpoint = model && before + model.slice(before.length).replace(/^[^/]+/, name);
  return { base: `${before}${name}${after}`.replace(/\/$/, ''), endpoint };
}

export const DISCOVERY_CHECKS = [
  check(['DISC-01', 'DISC-02', 'DISC-03', 'DISC-04', 'DISC-12'], (run) => {
    const { document, root, isMulti, context } = run.target;
    const { pcp_version, sse_endpoint } = document.json ?? {};
    const { kind, controller_type } = context;
    run.expect('DISC-01', 'the context has a document', document.status === 200, document.summary);
    const isAtRoot = isMulti || root.json?.mcp_endpoint !== undefined;
    run.expect('DISC-01', 'the origin describes a context or a host', isAtRoot, root.summary);
    run.expectShape('DISC-02', 'the document is valid', contextDocumentSchema, document.json);
    const version = JSON.stringify(pcp_version);
    run.expect('DISC-03', 'pcp_version is "0.3"', pcp_version === PCP_VERSION, version);
    const suits =
      kind === 'work' ? !!controller_type : kind === 'team' || controller_type !== 'org';
    const pair = `${controller_type ?? 'none'} for ${kind}`;
    run.expect('DISC-04', 'controller_type suits the kind', suits, pair);
    run.expect('DISC-12', 'there is no sse_endpoint', sse_endpoint === undefined);
  }),

  check(['DISC-07'], (run) => {
    const { json } = run.target.root;
    run.expectShape('DISC-07', 'the root document is valid', rootDocumentSchema, json);
  }),

  check(['DISC-08'], async (run) => {
    const reply = await run.http.send(missingContext(run.target).base + DOCUMENT_PATH);
    run.expect('DISC-08', 'an unknown context gets a JSON 404', isJson404(reply), reply.summary);
  }),

  check(['AUTH-44'], async (run) => {
    const endpoint = needed(missingContext(run.target).endpoint, 'no endpoint fits the template');
    const reply = await run.mcp(undefined, run.http.permitted(endpoint)).post(INITIALIZE);
    run.expect('AUTH-44', 'an unknown context gets a JSON 404', isJson404(reply), reply.summary);
  }),

  check(['AUTH-16'], async (run) => {
    const { base, endpoint } = run.target;
    const places = [`${endpoint.origin}/.well-known`, `${base}/.well-known`];
    for (const place of new Set([...places, endpoint.origin + RESOURCE_METADATA_PATH])) {
      const reply = await run.http.send(`${place}/${nonsense()}`);
      const got = `${reply.summary} under ${place}`;
      run.expect('AUTH-16', 'an unknown path gets a JSON 404', isJson404(reply), got);
    }
  }),

  check(['DISC-13'], async (run) => {
    const routes = run.target.context.alternate_endpoints;
    for (const route of routes.slice(0, MAX_ROUTES)) {
      const url = run.http.permitted(route);
      const context = (await findDocument(run.http, url))?.context;
      const { json } = await run.http.send(resourceMetadataUrl(url));
      const fault = `another or none for ${route}`;
      run.expect('DISC-13', 'each route has its document', context?.mcp_endpoint === route, fault);
      run.expect('DISC-13', 'each route is its own resource', json?.resource === route, fault);
    }
    needed(routes.length <= MAX_ROUTES, `only the first ${MAX_ROUTES} routes were tried`);
  }),
];

/** Runs last, since it holds a claim against everything else. */
export const CLAIM_CHECK = check(['DISC-14'], (run) => {
  const { context, document } = run.target;
  if (context.conformance.length === 0) {
    run.expect('DISC-14', 'no claim is made, or a true one', true);
    return;
  }
  const suits = context.conformance.join() === (context.kind === 'team' ? 'team' : 'personal');
  run.expect('DISC-14', "the claim is for the context's own profile", suits);
  run.expect('DISC-14', 'a claim comes with export: true', document.json?.export === true);
  const failed = REQUIREMENTS.filter(
    ({ id, level }) => level === 'MUST' && id !== 'DISC-14' && run.isRefuted(id),
  ).map(({ id }) => id);
  run.expect('DISC-14', 'no MUST fails under a claim', failed.length === 0, failed.join(', '));
  run.gap('DISC-14', "needs a person who reads the claim's published report");
});
