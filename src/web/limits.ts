import { bodyLimit } from 'hono/body-limit';
import ipaddr from 'ipaddr.js';
import type { Host } from '../host/host.ts';
import { PcpError } from '../pcp/errors.ts';
import type { SiteContext } from './site.ts';

const MAX_BODY_KIB = 64;

/** `Retry-After` while the database is out of reach. */
export const RETRY_SOON = '5';

/** A request that is too large or too frequent. Each door words the answer in its own format. */
export class OverLimit extends Error {
  override readonly name = 'OverLimit';

  constructor(
    readonly status: 413 | 429,
    message: string,
    readonly headers: Record<string, string> = {},
  ) {
    super(message);
  }

  /** Also recognises the runner's limit on each grant. */
  static from(error: unknown): OverLimit | undefined {
    if (error instanceof PcpError && error.code === 'rate_limited') {
      return tooFrequent(60);
    }
    return error instanceof OverLimit ? error : undefined;
  }
}

function tooFrequent(wait: number): OverLimit {
  const message = `There were too many requests. Try again in ${wait} seconds.`;
  return new OverLimit(429, message, { 'Retry-After': String(wait) });
}

/** A check that counts one use of a key, and throws `OverLimit` when that is one too many. */
export function throttle(
  host: Host,
  name: string,
  uses: number,
  seconds = 60,
): (key: string) => Promise<void> {
  const limit = host.rateLimits(name, uses, seconds);
  return async (key) => {
    const wait = await limit(key);
    if (wait) {
      throw tooFrequent(wait);
    }
  };
}

/** Only ever a key for limits. It says nothing about who is asking: a tunnel makes all look local. */
export function addressOf(c: SiteContext): string {
  const { clientAddress } = c.var;
  if (!ipaddr.isValid(clientAddress)) {
    return clientAddress;
  }
  // One IPv6 subscriber can use any address that shares the first 8 bytes.
  return ipaddr.process(clientAddress).toByteArray().slice(0, 8).join('.');
}

export const limitBody = bodyLimit({
  maxSize: MAX_BODY_KIB * 1024,
  onError() {
    throw new OverLimit(413, `The request's body is larger than ${MAX_BODY_KIB} KiB.`);
  },
});
