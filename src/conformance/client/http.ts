import { once } from 'node:events';
import { type IncomingHttpHeaders, type IncomingMessage, request as plain } from 'node:http';
import { request as secure } from 'node:https';
import { isIP } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { isJsonObject, type JsonObject } from '../../pcp/json.ts';
import { SECOND } from '../../pcp/time.ts';
import { Interrupted, Unchecked } from '../stops.ts';

const MAX_REPLY_MIB = 8;
const LONGEST_WAIT_SECONDS = 65;

export interface Request {
  method?: string;
  headers?: Record<string, string>;
  body?: string;
  /** Makes a reader of the reply's text, which says when a stream that stays open has said enough. */
  readUntil?: () => (chunk: string) => boolean;
}

export interface Reply {
  url: string;
  status: number;
  headers: IncomingHttpHeaders;
  /** The media type, without parameters. */
  type: string;
  text: string;
  json: JsonObject | undefined;
  /** For a report. */
  summary: string;
}

export function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

export function parseObject(text: string): JsonObject | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isJsonObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/**
 * The only way out. It reaches no origin but those that the user named, whatever a server's
 * documents point at, and follows no redirect. Not `fetch`, which cannot send a foreign `Host`.
 */
export class Http {
  #clockOffset = 0;

  constructor(
    private readonly origins: readonly string[],
    private readonly timeoutMs = 20 * SECOND,
  ) {}

  /** The server's time, up to a second behind. */
  now(): number {
    return Date.now() + this.#clockOffset;
  }

  permitted(address: string | URL): URL {
    const url = URL.canParse(address) ? new URL(address) : undefined;
    if (!url || !/^https?:$/.test(url.protocol)) {
      throw new Unchecked('the server names an address that is no HTTP URL');
    }
    if (!this.origins.includes(url.origin)) {
      throw new Unchecked(`needs --also ${url.origin}`);
    }
    return url;
  }

  /** Waits out a rate limit once. */
  async send(address: string | URL, request: Request = {}): Promise<Reply> {
    let reply = await this.sendOnce(address, request);
    const seconds = Number(reply.headers['retry-after']);
    if (reply.status === 429 && seconds <= LONGEST_WAIT_SECONDS) {
      await sleep(seconds * SECOND);
      reply = await this.sendOnce(address, request);
    }
    if (reply.status === 429) {
      throw new Interrupted('the server limits the rate of requests too tightly');
    }
    return reply;
  }

  async sendOnce(address: string | URL, request: Request = {}): Promise<Reply> {
    const url = this.permitted(address);
    const signal = AbortSignal.timeout(this.timeoutMs);
    try {
      const { method = 'GET', headers, body } = request;
      const outgoing = (url.protocol === 'https:' ? secure : plain)(url, {
        method,
        headers: { 'user-agent': 'holdall-conformance', ...headers },
        servername: serverNameOf(url),
        signal,
      });
      // Later errors end the reply's stream too, and are reported from there.
      outgoing.on('error', () => {}).end(body);
      const [incoming] = (await once(outgoing, 'response')) as [IncomingMessage];
      const date = Date.parse(incoming.headers.date ?? '');
      this.#clockOffset = Number.isNaN(date) ? this.#clockOffset : date - Date.now();
      return { url: url.href, ...(await read(incoming, request)) };
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      const cause = signal.aborted ? `${this.timeoutMs / SECOND} s passed` : (code ?? message);
      throw new Interrupted(`no usable answer from ${url.origin} (${cause})`);
    }
  }
}

/** Node would take it from a foreign `Host`, and then refuse the server's own certificate. */
function serverNameOf({ hostname }: URL): string {
  return isIP(hostname) || hostname.startsWith('[') ? '' : hostname;
}

async function read(
  incoming: IncomingMessage,
  { readUntil }: Request,
): Promise<Omit<Reply, 'url'>> {
  const { headers, statusCode: status = 0 } = incoming;
  const type = headers['content-type']?.split(';')[0]?.trim().toLowerCase() ?? '';
  const isEnough = type === 'text/event-stream' ? readUntil?.() : undefined;
  let text = '';
  for await (const chunk of incoming.setEncoding('utf8')) {
    text += chunk;
    if (text.length > MAX_REPLY_MIB * 2 ** 20) {
      throw new Error(`it is larger than ${MAX_REPLY_MIB} MiB`);
    }
    if (isEnough?.(chunk)) {
      break;
    }
  }
  const summary = `HTTP ${status}${type && `, ${type}`}`;
  return { status, headers, type, text, json: parseObject(text), summary };
}
