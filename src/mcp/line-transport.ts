import { isUtf8 } from 'node:buffer';
import { EventEmitter, once } from 'node:events';
import {
  type JSONRPCMessage,
  ProtocolErrorCode,
  parseJSONRPCMessage,
  type RequestId,
  type Transport,
} from '@modelcontextprotocol/server';
import { isJsonObject } from '../pcp/json.ts';
import { MAX_REQUEST_BYTES } from '../pcp/limits.ts';
import { SECOND } from '../pcp/time.ts';
import { type Line, readLines } from './lines.ts';

const LAST_ANSWERS_WAIT = 5 * SECOND;
const { ParseError, InvalidRequest } = ProtocolErrorCode;

// Clients put a request's id before its params or after them, so a broken line can still be answered.
const ID = String.raw`"id"\s*:\s*(\d{1,15}|"[^"\\\p{Cc}]{0,128}")`;
const LEADING_ID = new RegExp(String.raw`^\s*\{[^{[]*?${ID}`, 'u');
const TRAILING_ID = new RegExp(String.raw`${ID}[^}\]]{0,128}\}\s*$`, 'u');

/**
 * MCP's stdio framing. The SDK's own transport skips a line that it cannot parse, which leaves the
 * client waiting, and drops the answers still due when input ends. This one gives both.
 */
export class LineTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  readonly #unanswered = new Set<RequestId>();
  readonly #events = new EventEmitter();

  constructor(private readonly write: (text: string) => Promise<void>) {}

  async start(): Promise<void> {}

  /** Resolves once `input` has ended and its requests are answered. */
  async serve(input: AsyncIterable<Buffer>): Promise<void> {
    for await (const line of readLines(input, MAX_REQUEST_BYTES)) {
      await this.#receive(line);
    }
    if (this.#unanswered.size > 0) {
      const signal = AbortSignal.timeout(LAST_ANSWERS_WAIT);
      await once(this.#events, 'idle', { signal }).catch(() => {});
    }
  }

  async send(message: JSONRPCMessage): Promise<void> {
    await this.write(`${JSON.stringify(message)}\n`);
    if (!('method' in message)) {
      this.#settle(message.id);
    }
  }

  async close(): Promise<void> {
    this.onclose?.();
  }

  async #receive({ bytes, isCut }: Line): Promise<void> {
    // Trimming also drops a carriage return and a byte-order mark.
    const text = bytes.toString().trim();
    if (isCut) {
      const limit = `too_large: a request holds at most ${MAX_REQUEST_BYTES} bytes`;
      return this.#refuse(guessId(text), InvalidRequest, limit);
    }
    if (!isUtf8(bytes)) {
      return this.#refuse(guessId(text), ParseError, 'The line is not UTF-8.');
    }
    if (text === '') {
      return;
    }

    let value: unknown;
    try {
      value = JSON.parse(text);
    } catch {
      return this.#refuse(guessId(text), ParseError, 'The line is not JSON.');
    }
    try {
      await this.deliver(parseJSONRPCMessage(value));
    } catch {
      for (const id of idsIn(value)) {
        await this.#refuse(id, InvalidRequest, 'Send one JSON-RPC 2.0 message a line.');
      }
    }
  }

  protected async deliver(message: JSONRPCMessage): Promise<void> {
    if ('method' in message) {
      // A subscription is answered only when the connection closes.
      if ('id' in message && message.method !== 'subscriptions/listen') {
        this.#unanswered.add(message.id);
      } else if (message.method === 'notifications/cancelled') {
        this.#settle(message.params?.requestId);
      }
    }
    this.onmessage?.(message);
  }

  #settle(id: unknown): void {
    if (isId(id) && this.#unanswered.delete(id) && this.#unanswered.size === 0) {
      this.#events.emit('idle');
    }
  }

  #refuse(id: RequestId | undefined, code: number, message: string): Promise<void> {
    return this.send({ jsonrpc: '2.0', id, error: { code, message } });
  }
}

function isId(value: unknown): value is RequestId {
  return typeof value === 'string' || typeof value === 'number';
}

function guessId(text: string): RequestId | undefined {
  const [, id] = LEADING_ID.exec(text.slice(0, 512)) ?? TRAILING_ID.exec(text.slice(-512)) ?? [];
  if (id === undefined) {
    return undefined;
  }
  return id.startsWith('"') ? id.slice(1, -1) : Number(id);
}

/** Each request of a batch gets its own refusal. Without any id, the line as a whole gets one. */
function idsIn(value: unknown): (RequestId | undefined)[] {
  const ids = [value].flat().map((message) => (isJsonObject(message) ? message.id : undefined));
  return ids.some(isId) ? ids.filter(isId) : [undefined];
}
