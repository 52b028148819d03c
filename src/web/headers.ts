import { createHash } from 'node:crypto';
import type { Next } from 'hono';
import { PASSKEY_SCRIPT } from './pages/passkey-script.ts';
import { STYLES } from './pages/styles.ts';
import { isSecure, type SiteContext } from './site.ts';

const POLICY = [
  "default-src 'none'",
  `style-src ${sourceOf(STYLES)}`,
  'img-src data:',
  "base-uri 'none'",
  "frame-ancestors 'none'",
].join('; ');

const OWN_FORMS_POLICY = [
  POLICY,
  `script-src ${sourceOf(PASSKEY_SCRIPT)}`,
  "connect-src 'self'",
  "form-action 'self'",
].join('; ');

function sourceOf(inlined: string): string {
  return `'sha256-${createHash('sha256').update(inlined).digest('base64')}'`;
}

/** What every page is sent with (PCP §9.3). */
export function pageHeaders(c: SiteContext, next: Next): Promise<void> {
  c.header('Content-Security-Policy', OWN_FORMS_POLICY);
  c.header('X-Frame-Options', 'DENY');
  c.header('X-Content-Type-Options', 'nosniff');
  c.header('Cache-Control', 'no-store');
  // Keeps our URLs from other sites. Under no-referrer, our own forms would post `Origin: null`.
  c.header('Referrer-Policy', 'same-origin');
  if (isSecure(c)) {
    c.header('Strict-Transport-Security', 'max-age=31536000');
  }
  return next();
}

/** Chromium holds every redirect after a form to `form-action`, and a client may redirect again. */
export function allowFormsToLeave(c: SiteContext): void {
  c.header('Content-Security-Policy', POLICY);
}
