import { Hono } from 'hono';
import { html } from 'hono/html';
import type { Child } from 'hono/jsx';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import type { Host } from '../host/host.ts';
import { Unavailable } from '../pcp/errors.ts';
import { pageHeaders } from './headers.ts';
import { addressOf, limitBody, OverLimit, RETRY_SOON, throttle } from './limits.ts';
import { Layout } from './pages/layout.tsx';
import type { SiteContext, SiteEnv } from './site.ts';

/** A dead end, told to a person: what happened, and what to do about it. */
export class PageError extends Error {
  override readonly name = 'PageError';

  constructor(
    readonly status: ContentfulStatusCode,
    readonly title: string,
    advice: string,
    /** For whoever develops the client. */
    readonly technicalDetail?: string,
  ) {
    super(advice);
  }
}

/** Routes for the pages at `paths`, with their headers and limits, whose failures are pages too. */
export function pageRoutes(host: Host, paths: readonly string[]): Hono<SiteEnv> {
  const limitAddress = throttle(host, `pages at ${paths[0]}`, 300);
  const routes = new Hono<SiteEnv>();
  for (const path of paths) {
    routes.use(path, pageHeaders, limitBody, async (c, next) => {
      await limitAddress(addressOf(c));
      await next();
    });
  }
  routes.onError((cause, c) => {
    const error = toPageError(host, c, cause);
    const page = (
      <Layout title={error.title}>
        <h1>{error.title}</h1>
        <p class="lead">{error.message}</p>
        {error.technicalDetail && <code class="block">{error.technicalDetail}</code>}
      </Layout>
    );
    return render(c, page, error.status);
  });
  return routes;
}

function toPageError(host: Host, c: SiteContext, cause: Error): PageError {
  if (cause instanceof PageError) {
    return cause;
  }
  const limit = OverLimit.from(cause);
  if (limit) {
    c.header('Retry-After', limit.headers['Retry-After']);
    return new PageError(limit.status, 'That was over a limit', limit.message);
  }
  host.log.error({ err: cause }, 'a page failed');
  if (cause instanceof Unavailable) {
    c.header('Retry-After', RETRY_SOON);
    return new PageError(503, 'Holdall cannot reach its database', 'Try again in a few seconds.');
  }
  return new PageError(500, 'Something went wrong', 'Try again. Holdall’s log has the cause.');
}

export async function render(
  c: SiteContext,
  page: Child,
  status: ContentfulStatusCode = 200,
): Promise<Response> {
  return c.html(html`<!doctype html>${page}`, status);
}

export function ownPath(c: SiteContext): string {
  const { pathname, search } = new URL(c.req.url);
  return pathname + search;
}

/** To the page that a form named, which can only be one of ours. */
export function goOn(c: SiteContext, next: string | null): Response {
  return c.redirect(c.var.origin + (next && /^\/[!-~]*$/.test(next) ? next : '/'), 303);
}
