const LOOPBACK = /^((.*\.)?localhost\.?|127\.[\d.]+|0\.0\.0\.0|\[::(1|ffff:7f..:.*)?\])$/;
const PAGE_PATH = /^\w[\w./-]*$/;

/**
 * Where a link in stored text may lead: to a page, or away to the web. Never to our own host name,
 * at any port, since the browser would take the sign-in's cookie along.
 */
export function destinationOf(
  href: string,
  ownHostname: string,
): { path: string } | { url: string } | undefined {
  if (PAGE_PATH.test(href)) {
    return { path: href.replace(/\.md$/, '') };
  }
  if (!URL.canParse(href)) {
    return undefined;
  }
  const url = new URL(href);
  const isOwn = url.hostname === ownHostname || LOOPBACK.test(url.hostname);
  return ['https:', 'http:', 'mailto:'].includes(url.protocol) && !isOwn
    ? { url: url.href }
    : undefined;
}
