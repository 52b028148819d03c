const MAX_LENGTH = 2000;
const LOOPBACK_NAMES = ['localhost', '127.0.0.1', '[::1]'];
const LOOPBACK_PORT = /^(https?:\/\/(?:localhost|127\.0\.0\.1|\[::1\])):\d{1,5}(?=[/?]|$)/;

/** Schemes that a browser acts on itself, so that they are no app's own. */
const BROWSER_SCHEMES = [
  'about:',
  'blob:',
  'chrome:',
  'data:',
  'file:',
  'filesystem:',
  'ftp:',
  'intent:',
  'javascript:',
  'mailto:',
  'vbscript:',
  'view-source:',
  'ws:',
  'wss:',
];

/** A browser's own scheme would carry the code to a website, while consent names an app. */
const OPENS_A_WEBSITE =
  /https?(:|%3a)|^(microsoft-edge|googlechrome|firefox|opera|brave|vivaldi|x-safari|ddg|duckduckgo)/i;

export function isWebAddress(url: URL): boolean {
  return url.protocol === 'https:' || url.protocol === 'http:';
}

export function isLoopback(url: URL): boolean {
  return isWebAddress(url) && LOOPBACK_NAMES.includes(url.hostname);
}

/** https, loopback or a private-use scheme (PCP §3.3), spelt so that every parser reads it alike. */
export function isAllowedRedirect(uri: string): boolean {
  const isPlain = uri.length <= MAX_LENGTH && /^[!-~]+$/.test(uri) && !/[#*\\]/.test(uri);
  if (!isPlain || !URL.canParse(uri)) {
    return false;
  }
  const url = new URL(uri);
  if (url.username || url.password) {
    return false;
  }
  if (!isWebAddress(url)) {
    return !BROWSER_SCHEMES.includes(url.protocol) && !OPENS_A_WEBSITE.test(uri);
  }
  return /^https?:\/\/[^/]/i.test(uri) && (url.protocol === 'https:' || isLoopback(url));
}

/** Exact, but for a loopback port, which a native app picks anew each time (RFC 8252 §7.3). */
export function matchesRedirect(registered: string, uri: string): boolean {
  const portless = (text: string) => text.replace(LOOPBACK_PORT, '$1');
  return URL.canParse(uri) && portless(registered) === portless(uri);
}
