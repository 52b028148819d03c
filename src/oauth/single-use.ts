// What a client's assertion and a provider's have in common (RFC 7523 §3).
import type { Host } from '../host/host.ts';
import { hashSecret } from '../keys/random.ts';
import { HOUR, MINUTE, SECOND } from '../pcp/time.ts';

export const CLOCK_SKEW = MINUTE;
export const LONGEST_LIFETIME = HOUR;

export function lastsTooLong(exp: number, now: number): boolean {
  return exp * SECOND > now + LONGEST_LIFETIME + CLOCK_SKEW;
}

/** True the first time only, in any process. `identity` is the `jti` with whoever issued it. */
export function spendAssertion(host: Host, identity: unknown[], exp: number): Promise<boolean> {
  const hash = hashSecret(JSON.stringify(identity));
  // Kept for longer than any process, even one with a slow clock, would accept it.
  const keepUntil = Math.ceil(exp) * SECOND + 2 * CLOCK_SKEW;
  return host.store.writeHost(({ oauthCredentials }) =>
    oauthCredentials.spendAssertion(hash, keepUntil),
  );
}
