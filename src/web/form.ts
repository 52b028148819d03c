import { hashSecret } from '../keys/random.ts';
import { PageError } from './page-routes.tsx';
import { browserSecret, renewBrowserSecret } from './session.ts';
import type { SiteContext } from './site.ts';

function tokenFor(secret: string): string {
  return hashSecret(`form ${secret}`);
}

/** The token that a page's forms must carry. Gives the browser a cookie if it has none. */
export function formTokenOf(c: SiteContext): string {
  return tokenFor(browserSecret(c) ?? renewBrowserSecret(c));
}

/** The fields of a form, if one of our own pages posted it from this browser. */
export async function readForm(c: SiteContext): Promise<URLSearchParams> {
  checkOrigin(c);
  const form = new URLSearchParams(await c.req.text());
  checkToken(c, form);
  return form;
}

/** SameSite counts every port of localhost as one site. The Origin tells them apart. */
function checkOrigin(c: SiteContext): void {
  const origin = c.req.header('origin');
  if (origin !== undefined && origin !== c.var.origin) {
    const advice = `Nothing was changed. Open Holdall at ${c.var.origin} and try again there.`;
    throw new PageError(403, 'This form came from another address', advice);
  }
}

function checkToken(c: SiteContext, form: URLSearchParams): void {
  const secret = browserSecret(c);
  // Hashes are compared, so the time that it takes tells nothing about the token.
  if (!secret || hashSecret(form.get('form_token') ?? '') !== hashSecret(tokenFor(secret))) {
    const advice = 'Nothing was changed. Go back, reload the page and try again. It needs cookies.';
    throw new PageError(403, 'This form is out of date', advice);
  }
}
