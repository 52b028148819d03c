import type { IncomingMessage } from 'node:http';
import { get } from 'node:https';
import { isIP, type LookupFunction } from 'node:net';
import type { Network } from './network.ts';

/** The message is fixed text that completes "the document …". It never quotes the answer. */
export class FetchFailure extends Error {
  override readonly name = 'FetchFailure';

  constructor(
    message: string,
    /** Whether another try could end differently. */
    readonly isTransient = false,
  ) {
    super(message);
  }
}

export interface FetchLimits {
  bytes: number;
  milliseconds: number;
}

export interface Fetched {
  json: unknown;
  cacheControl: string;
}

/** Fetches a URL that a stranger chose, as PCP §3.3 says. Fails with a `FetchFailure`. */
export async function fetchJson(url: URL, limits: FetchLimits, network: Network): Promise<Fetched> {
  if (!isFetchable(url)) {
    throw new FetchFailure('must be at an https URL with a host name and no user name');
  }
  const done = new AbortController();
  const timer = setTimeout(() => done.abort(), limits.milliseconds);
  try {
    const response = await request(url, network, done.signal);
    checkStatus(response.statusCode ?? 0);
    const json = parse(await readAtMost(response, limits.bytes));
    return { json, cacheControl: response.headers['cache-control'] ?? '' };
  } catch (error) {
    throw error instanceof FetchFailure ? error : unreachable();
  } finally {
    clearTimeout(timer);
    done.abort();
  }
}

/** A socket looks up only names, so an address in the URL would pass by the check. */
export function isFetchable(url: URL): boolean {
  const isAddress = url.hostname.startsWith('[') || isIP(url.hostname) !== 0;
  return url.protocol === 'https:' && !isAddress && !url.username && !url.password;
}

/** One answer for a private name and an unknown one, so that nobody can map the host's network. */
function unreachable(): FetchFailure {
  return new FetchFailure('could not be fetched from a public address in time', true);
}

function request(url: URL, network: Network, signal: AbortSignal): Promise<IncomingMessage> {
  const headers = { accept: 'application/json', 'user-agent': 'Holdall' };
  const options = { agent: network.agent, lookup: checkedLookup(network), headers, signal };
  return new Promise((resolve, reject) => get(url, options, resolve).on('error', reject));
}

/** The socket connects to the very addresses that were checked, so a name cannot change between. */
export function checkedLookup(network: Network): LookupFunction {
  return (hostname, options, answer) => {
    network.resolve(hostname).then(
      (found) => {
        const [first] = found;
        if (!first || !found.every(({ address }) => network.allows(address))) {
          answer(unreachable(), []);
        } else if (options.all) {
          answer(null, found);
        } else {
          answer(null, first.address, first.family);
        }
      },
      (error) => answer(error, []),
    );
  };
}

function checkStatus(status: number): void {
  if (status !== 200) {
    const isTransient = status >= 500 || status === 429;
    throw new FetchFailure(`was answered with status ${status}, not 200`, isTransient);
  }
}

export async function readAtMost(response: IncomingMessage, bytes: number): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response) {
    size += chunk.length;
    if (size > bytes) {
      throw new FetchFailure(`is larger than ${bytes} bytes`);
    }
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new FetchFailure('is not JSON');
  }
}
