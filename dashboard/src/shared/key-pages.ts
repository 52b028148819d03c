/** A passphrase is typed only on the server's own pages, where no stored text is shown. */
export function keyPage(
  handle: string,
  page: 'unlock' | 'keys/setup' | 'keys/passkey',
  next = location.pathname + location.search,
): string {
  return `/c/${handle}/${page}?${new URLSearchParams({ next })}`;
}
