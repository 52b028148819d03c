import { isJsonObject, type JsonObject } from '../../pcp/json.ts';
import { SECOND } from '../../pcp/time.ts';

const TIMEOUT = 10 * SECOND;

export interface Answer {
  status: number;
  headers: Headers;
  /** Empty unless the body is a JSON object. */
  json: JsonObject;
}

/** No answer came. The message is the system's code for why. */
export class Unreachable extends Error {
  get advice(): string {
    if (/CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(this.message)) {
      return 'Hosted assistants need a current certificate for this name from a public authority, with its full chain.';
    }
    if (/SSL|TLS|EPROTO/.test(this.message)) {
      return 'What listens there does not speak TLS. Check the port, and the proxy.';
    }
    if (/ENOTFOUND|EAI_AGAIN/.test(this.message)) {
      return 'The name does not resolve. Hosted assistants need public DNS with an IPv4 address.';
    }
    return 'Check that "holdall serve" and any proxy or tunnel are running, and that no firewall is in the way.';
  }
}

/** Sends no credentials and follows no redirect, so it reaches only the address that it is given. */
export async function probe(url: string, init: RequestInit = {}): Promise<Answer> {
  try {
    const signal = AbortSignal.timeout(TIMEOUT);
    const response = await fetch(url, { ...init, redirect: 'manual', signal });
    const body: unknown = await response.json().catch(() => undefined);
    const { status, headers } = response;
    return { status, headers, json: isJsonObject(body) ? body : {} };
  } catch (error) {
    const { cause, name } = error as { cause?: NodeJS.ErrnoException; name: string };
    throw new Unreachable(cause?.code ?? name);
  }
}

export function adviceFor({ status }: Answer): string {
  if (status >= 300 && status < 400) {
    return 'Something redirects this path, and clients do not follow. Exempt Holdall from any sign-in page of the proxy, and set HOLDALL_URL to the final address.';
  }
  if (status === 401 || status === 403 || status === 421) {
    return 'The request was refused on its way. Start the server with the same HOLDALL_URL, and let the proxy pass requests without a sign-in of its own.';
  }
  if (status >= 500) {
    return 'The proxy cannot reach Holdall, or Holdall failed. Check the port that it forwards to, and both logs.';
  }
  return 'Something other than Holdall answered. Forward every path to it, /.well-known/ included.';
}
