import { z } from 'zod';
import { VERSION } from '../../host/version.ts';
import { ERROR_CODES } from '../../pcp/errors.ts';
import type { JsonObject } from '../../pcp/json.ts';
import { newContextSchema } from '../../people/contexts.ts';
import { standingSchema } from '../../people/me.ts';
import {
  argumentsOf,
  BYTES,
  CONTEXTS_PATH,
  hasBody,
  JSON_LINES,
  jsonSchemaOf,
  PASSPHRASE_HEADER,
  type Route,
  STATUS_OF,
} from './route.ts';
import { ROUTES } from './table/index.ts';

const errorSchema = z.object({
  error: z.looseObject({
    code: z.enum([...ERROR_CODES, 'unauthorized']),
    message: z.string(),
    violations: z.array(z.string()).optional(),
  }),
});

const HANDLE = { name: 'handle', in: 'path', required: true, schema: { type: 'string' } };

const PASSPHRASE = {
  name: PASSPHRASE_HEADER,
  in: 'header',
  description: 'For an encrypted archive. Percent-encoded.',
  schema: { type: 'string' },
};

function asJson(schema: unknown): JsonObject {
  return { 'application/json': { schema } };
}
function responsesOf(
  output: z.ZodType,
  { status, isDownload, isUpload }: Partial<Route> = {},
): JsonObject {
  const content = isDownload
    ? { [BYTES]: {} }
    : { ...asJson(jsonSchemaOf(output, 'output')), ...(isUpload && { [JSON_LINES]: {} }) };
  return {
    [status ?? 200]: { description: 'Done.', content },
    default: { $ref: '#/components/responses/Failure' },
  };
}

function bodyOf(route: Route): JsonObject {
  if (route.isUpload) {
    return { required: true, content: { [BYTES]: {} } };
  }
  const members = argumentsOf(route).filter(({ place }) => place === 'body');
  const object = {
    type: 'object',
    properties: Object.fromEntries(members.map(({ name, schema }) => [name, schema])),
    required: members.filter(({ required }) => required).map(({ name }) => name),
    additionalProperties: false,
  };
  return { required: true, content: asJson(route.bodyIs ? members[0]?.schema : object) };
}

function describeRoute(route: Route): JsonObject {
  const parameters = argumentsOf(route)
    .filter(({ place }) => place !== 'body')
    .map(({ name, place, required, schema }) => ({
      name,
      in: place,
      required: required || place === 'path',
      schema,
    }));
  return {
    operationId: route.operation.action.replaceAll('.', '_'),
    summary: route.summary,
    parameters: [HANDLE, ...parameters, ...(route.isUpload ? [PASSPHRASE] : [])],
    ...(hasBody(route) && { requestBody: bodyOf(route) }),
    responses: responsesOf(route.operation.output, route),
  };
}

/** OpenAPI 3.1, from the same schemas that check each request. */
export function describeApi(): JsonObject {
  const paths: Record<string, JsonObject> = {
    [CONTEXTS_PATH]: {
      get: {
        operationId: 'context_list',
        summary: 'List the contexts that you are in',
        responses: responsesOf(z.object({ contexts: z.array(standingSchema) })),
      },
      post: {
        operationId: 'context_create',
        summary: 'Create a context, as the operator in a signed-in browser',
        requestBody: { required: true, content: asJson(jsonSchemaOf(newContextSchema, 'input')) },
        responses: responsesOf(z.object({ handle: z.string() }), { status: 201 }),
      },
    },
  };
  for (const route of ROUTES) {
    const path = `${CONTEXTS_PATH}/{handle}${route.path}`;
    paths[path] = { ...paths[path], [route.method.toLowerCase()]: describeRoute(route) };
  }

  const statuses = Object.entries({ unauthorized: 401, ...STATUS_OF }).map((pair) =>
    pair.join(' '),
  );
  return {
    openapi: '3.1.0',
    info: {
      title: 'Holdall management API',
      version: VERSION,
      description: "Takes a management token, or a signed-in browser on Holdall's own pages.",
    },
    security: [{ managementToken: [] }],
    paths,
    components: {
      securitySchemes: { managementToken: { type: 'http', scheme: 'bearer' } },
      responses: {
        Failure: {
          description: `The status follows the code: ${statuses.join(', ')}.`,
          content: asJson(jsonSchemaOf(errorSchema, 'output')),
        },
      },
    },
  };
}
