import { Hono } from 'hono';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import type { Operation } from '../access/operation.ts';
import type { Host, Services } from '../host/host.ts';
import { PcpError, Unavailable } from '../pcp/errors.ts';
import { CALLS_PER_MINUTE } from '../pcp/limits.ts';
import { USER_SCHEMA } from '../people/scim/messages.ts';
import { scimPath } from '../people/scim/token.ts';
import {
  createUser,
  deleteUser,
  listUsers,
  MOST_USERS,
  patchUser,
  replaceUser,
  showUser,
  type User,
} from '../people/scim/users.ts';
import { addressOf, OverLimit, throttle } from '../web/limits.ts';
import type { SiteContext, SiteEnv } from '../web/site.ts';
import { Unauthenticated } from './api/authenticate.ts';
import { STATUS_OF } from './api/route.ts';
import { bearerTokenOf } from './bearer-token.ts';
import { readJsonBody } from './json-body.ts';

const MESSAGES = 'urn:ietf:params:scim:api:messages:2.0';

const CONFIGURATION = {
  schemas: ['urn:ietf:params:scim:schemas:core:2.0:ServiceProviderConfig'],
  patch: { supported: true },
  filter: { supported: true, maxResults: MOST_USERS },
  bulk: { supported: false, maxOperations: 0, maxPayloadSize: 0 },
  changePassword: { supported: false },
  sort: { supported: false },
  etag: { supported: false },
  authenticationSchemes: [
    { type: 'oauthbearertoken', name: 'Token', description: 'From holdall token create --scim' },
  ],
};

/** The part of SCIM 2.0 by which a provider says that somebody has left: see docs/single-sign-on.md. */
export function scimRoutes(host: Host): Hono<SiteEnv> {
  const limitAddress = throttle(host, 'SCIM by address', CALLS_PER_MINUTE);
  const routes = new Hono<SiteEnv>().basePath(scimPath(':handle'));

  async function run<Input, Output>(c: SiteContext, operation: Operation<Input, Output, Services>) {
    await limitAddress(addressOf(c));
    const caller = await host.gate.byScimToken(bearerTokenOf(c) ?? '');
    if (!caller || caller.context.handle !== c.req.param('handle')) {
      throw new Unauthenticated();
    }
    const input = { ...c.req.query(), id: c.req.param('id'), body: await bodyOf(c) };
    return host.runner.run(caller, operation, input);
  }

  const user = (operation: Operation<unknown, User, Services>) => async (c: SiteContext) =>
    answer(c, resourceOf(c, await run(c, operation)));

  routes.get('/ServiceProviderConfig', (c) => answer(c, CONFIGURATION));
  routes.get('/Users', async (c) => {
    const { users, ...paging } = await run(c, listUsers);
    return answer(c, {
      schemas: [`${MESSAGES}:ListResponse`],
      ...paging,
      itemsPerPage: users.length,
      Resources: users.map((found) => resourceOf(c, found)),
    });
  });
  routes.post('/Users', user(createUser));
  routes.get('/Users/:id', user(showUser));
  routes.put('/Users/:id', user(replaceUser));
  routes.patch('/Users/:id', user(patchUser));
  routes.delete('/Users/:id', async (c) => {
    await run(c, deleteUser);
    return c.body(null, 204);
  });
  routes.all('/*', (c) => failure(c, 404, 'only Users is served; turn off groups'));

  routes.onError(answerFailure);
  return routes;
}

/** Null for a body that cannot be read, so that the runner refuses it and logs that. */
async function bodyOf(c: SiteContext): Promise<unknown> {
  if (!['POST', 'PUT', 'PATCH'].includes(c.req.method)) {
    return undefined;
  }
  const body = await readJsonBody(c.env.incoming);
  return 'value' in body ? body.value : null;
}

function resourceOf(c: SiteContext, user: User): object {
  const location = `${c.var.origin}${scimPath(c.req.param('handle') ?? '')}/Users/${user.id}`;
  return { schemas: [USER_SCHEMA], ...user, meta: { resourceType: 'User', location } };
}

function answer(c: SiteContext, body: object, status: ContentfulStatusCode = 200): Response {
  return c.json(body, status, {
    'Content-Type': 'application/scim+json',
    'Cache-Control': 'no-store',
  });
}

/** RFC 7644 §3.12. Providers show the detail to their admin. */
function failure(c: SiteContext, status: ContentfulStatusCode, detail: string): Response {
  const scimType = scimTypeOf(status, c.req.method);
  return answer(
    c,
    { schemas: [`${MESSAGES}:Error`], status: `${status}`, scimType, detail },
    status,
  );
}

function scimTypeOf(status: number, method: string): string | undefined {
  if (status === 400) {
    return method === 'GET' ? 'invalidFilter' : 'invalidValue';
  }
  return status === 409 && method === 'POST' ? 'uniqueness' : undefined;
}

function answerFailure(error: Error, c: SiteContext): Response {
  if (error instanceof Unauthenticated) {
    c.header('WWW-Authenticate', 'Bearer realm="scim"');
    return failure(c, 401, 'send a token for this context from "holdall token create --scim"');
  }
  const overLimit = OverLimit.from(error);
  if (overLimit) {
    c.header('Retry-After', overLimit.headers['Retry-After']);
    return failure(c, overLimit.status, overLimit.message);
  }
  if (error instanceof PcpError && !(error instanceof Unavailable)) {
    return failure(c, STATUS_OF[error.code], error.message);
  }
  throw error;
}
