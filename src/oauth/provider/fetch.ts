import { SECOND } from '../../pcp/time.ts';
import { FetchFailure, isFetchable, readAtMost } from '../../remote/fetch-json.ts';
import { send } from '../../remote/send.ts';
import { isLoopback } from '../clients/redirect-uri.ts';

const MAX_BYTES = 256 * 1024;
const FETCH_TIME = 10 * SECOND;

export interface Reach {
  issuer: string;
  isPrivate: boolean;
}

interface Init {
  method: string;
  headers: Headers | Record<string, string>;
  body?: unknown;
}

/** The operator's leave covers the issuer's origin, not any address that its documents name. */
function isExempt(url: URL, { issuer, isPrivate }: Reach): boolean {
  const isEncrypted = url.protocol === 'https:' || (url.protocol === 'http:' && isLoopback(url));
  return isPrivate && isEncrypted && url.origin === new URL(issuer).origin;
}

export function mayReach(url: URL, reach: Reach): boolean {
  return isExempt(url, reach) || isFetchable(url);
}

/** A `fetch` for the libraries that talk to a provider. It follows no redirect. */
export function providerFetch(reach: Reach): (url: string, init: Init) => Promise<Response> {
  return async (address, { method, headers, body }) => {
    const url = new URL(address);
    if (!mayReach(url, reach)) {
      throw new FetchFailure('must be at an https URL with a host name and no user name');
    }
    const answer = await send(url, {
      isExempt: isExempt(url, reach),
      method,
      headers: Object.fromEntries(new Headers(headers)),
      body: body ? String(body) : undefined,
      signal: AbortSignal.timeout(FETCH_TIME),
    });
    return new Response(await readAtMost(answer, MAX_BYTES), {
      status: answer.statusCode,
      headers: { 'content-type': answer.headers['content-type'] ?? '' },
    });
  };
}
