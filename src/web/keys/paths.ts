export function unlockPath(handle: string): string {
  return `/c/${handle}/unlock`;
}

/** Where a person unlocks with a passkey from now on. */
export function passkeyPath(handle: string): string {
  return `/c/${handle}/keys/passkey`;
}
