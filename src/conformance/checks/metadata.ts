import { z } from 'zod';
import { isLoopback, type Reply } from '../client/http.ts';
import { issuersOf, RESOURCE_METADATA_PATH, resourceMetadataUrl } from '../client/metadata.ts';
import { check, type Run } from '../run.ts';
import { Inapplicable, needed } from '../stops.ts';

const STRANGER = { origin: 'https://conformance.invalid' };

const resourceSchema = z.object({
  resource: z.string(),
  authorization_servers: z.tuple([z.url()]),
  scopes_supported: z
    .array(z.string().regex(/^[a-z][a-z0-9_.]*:(read|write|propose|review)$/, 'is no PCP scope'))
    .min(1),
  bearer_methods_supported: z.tuple([z.literal('header')]),
});

const issuerSchema = z.object({
  authorization_endpoint: z.url(),
  token_endpoint: z.url(),
  code_challenge_methods_supported: z.tuple([z.literal('S256')]),
  token_endpoint_auth_methods_supported: z
    .array(z.string())
    .refine((methods) => methods.includes('none'), 'must include none'),
});

async function expectPublic(run: Run, name: string, reply: Reply): Promise<void> {
  const isJson = reply.status === 200 && reply.type === 'application/json' && !!reply.json;
  if (run.expect('AUTH-14', `${name} comes as JSON with 200`, isJson, reply.summary)) {
    const { headers } = await run.http.send(reply.url, { headers: STRANGER });
    const isOpen = ['*', STRANGER.origin].includes(headers['access-control-allow-origin'] ?? '');
    run.expect('AUTH-15', `any origin may read ${name}`, isOpen);
  }
}

function expectHttps(run: Run, addresses: readonly unknown[]): void {
  for (const address of addresses.map(String).filter((text) => URL.canParse(text))) {
    const url = new URL(address);
    const isSafe = url.protocol === 'https:' || isLoopback(url);
    run.expect('AUTH-05', 'each published endpoint is HTTPS or loopback', isSafe, address);
  }
}

export const METADATA_CHECKS = [
  check(['DISC-09', 'DISC-10', 'AUTH-07', 'AUTH-08'], async (run) => {
    const { context, endpoint } = run.target;
    const standard = await run.http.send(resourceMetadataUrl(endpoint));
    const isThere = standard.status === 200 && standard.json?.resource !== undefined;
    run.expect('AUTH-08', 'the metadata is at the standard URL', isThere, standard.summary);
    const link = context.resource_metadata;
    run.expect('DISC-10', 'resource_metadata is that URL', link === standard.url, link);

    const { json } = isThere ? standard : await run.resourceMetadata();
    const isSame = json?.resource === context.mcp_endpoint;
    const resource = JSON.stringify(json?.resource);
    run.expect(['DISC-09', 'AUTH-07'], 'resource equals mcp_endpoint', isSame, resource);
    run.expectShape('AUTH-07', 'the metadata is valid', resourceSchema, json);
  }),

  check(['DISC-11'], async (run) => {
    const hint = run.target.context.authorization_server;
    if (hint === undefined) {
      throw new Inapplicable('only where discovery has authorization_server');
    }
    const [issuer] = issuersOf(await run.resourceMetadata());
    run.expect('DISC-11', "the hint is the metadata's issuer", hint === issuer, hint);
  }),

  check(['AUTH-09'], async (run) => {
    const { endpoint, context } = run.target;
    const { status, json } = await run.http.send(endpoint.origin + RESOURCE_METADATA_PATH);
    const known = [context.mcp_endpoint, ...context.alternate_endpoints, run.options.otherUrl];
    const resource = String(json?.resource);
    const isNeutral = status !== 200 || !known.includes(resource);
    run.expect('AUTH-09', "the origin's metadata names no context", isNeutral, resource);
  }),

  check(['AUTH-05', 'AUTH-14', 'AUTH-15'], async (run) => {
    const { context, document } = run.target;
    const { mcp_endpoint, resource_metadata, alternate_endpoints } = context;
    expectHttps(run, [document.url, mcp_endpoint, resource_metadata, ...alternate_endpoints]);
    await expectPublic(run, 'the context document', document);

    const resource = await run.resourceMetadata();
    expectHttps(run, issuersOf(resource));
    await expectPublic(run, 'the resource metadata', resource);

    const issuer = await run.issuer();
    const endpoints = Object.keys(issuer.metadata)
      .filter((key) => key.endsWith('_endpoint'))
      .map((key) => issuer.metadata[key]);
    expectHttps(run, endpoints);
    await expectPublic(run, "the issuer's metadata", issuer.document);
  }),

  check(['AUTH-13'], async (run) => {
    const { url, metadata } = await run.issuer();
    const named = JSON.stringify(metadata.issuer);
    run.expect('AUTH-13', 'issuer is spelt as the resource has it', metadata.issuer === url, named);
    run.expectShape('AUTH-13', "the issuer's metadata is valid", issuerSchema, metadata);
  }),

  check(['AUTH-17', 'AUTH-18', 'AUTH-29', 'AUTH-34'], async (run) => {
    const { metadata, document } = await run.issuer();
    needed(document.status === 200, "the issuer's metadata was not found");
    const takesDocuments = metadata.client_id_metadata_document_supported === true;
    if (takesDocuments || typeof metadata.registration_endpoint === 'string') {
      run.expect('AUTH-17', 'a way to register is advertised', true);
    } else {
      run.gap('AUTH-17', 'needs a person who can pre-register a client');
    }
    run.expect('AUTH-18', 'client metadata documents are advertised', takesDocuments);
    const canRevoke = typeof metadata.revocation_endpoint === 'string';
    run.expect('AUTH-29', 'a revocation endpoint is advertised', canRevoke);
    const sendsIss = metadata.authorization_response_iss_parameter_supported === true;
    run.expect('AUTH-34', 'the iss parameter is advertised', sendsIss);
  }),
];
