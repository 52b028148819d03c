import {
  type JSONRPCMessage,
  type RequestId,
  SUBSCRIPTION_ID_META_KEY,
} from '@modelcontextprotocol/server';
import type { Host } from '../../host/host.ts';
import { LineTransport } from '../line-transport.ts';
import type { Authenticate } from '../requests.ts';
import { isListenRequest, openSubscription, type Subscription } from './open.ts';
import { notificationOf } from './topics.ts';

/**
 * Over stdio the SDK acknowledges `subscriptions/listen` without asking the server. This transport
 * sees the request first, so that it is checked, audited and watched as over HTTP.
 */
export class ListeningTransport extends LineTransport {
  readonly #open = new Map<unknown, Subscription>();

  constructor(
    write: (text: string) => Promise<void>,
    private readonly host: Host,
    private readonly authenticate: Authenticate,
  ) {
    super(write);
  }

  override async send(message: JSONRPCMessage): Promise<void> {
    if (!('method' in message)) {
      // A subscription is answered only when it is refused or over.
      this.#drop(message.id);
    } else if (message.method === 'notifications/subscriptions/acknowledged') {
      this.#start(message.params?._meta?.[SUBSCRIPTION_ID_META_KEY] as RequestId);
    }
    await super.send(message);
  }

  protected override async deliver(message: JSONRPCMessage): Promise<void> {
    if (isListenRequest(message)) {
      const subscription = await openSubscription(this.host, this.authenticate, message);
      if ('error' in subscription) {
        return this.send(subscription);
      }
      this.#drop(message.id);
      this.#open.set(message.id, subscription);
    } else if ('method' in message && message.method === 'notifications/cancelled') {
      this.#drop(message.params?.requestId);
    }
    await super.deliver(message);
  }

  #start(id: RequestId): void {
    const _meta = { [SUBSCRIPTION_ID_META_KEY]: id };
    this.#open.get(id)?.watch.start({
      notify: (topic) => {
        const { method, params } = notificationOf(topic);
        this.#post({ jsonrpc: '2.0', method, params: { ...params, _meta } });
      },
      end: () => {
        this.#post({ jsonrpc: '2.0', id, result: { resultType: 'complete', _meta } });
        // Or the SDK would answer it a second time, when the connection closes.
        const params = { requestId: id };
        this.onmessage?.({ jsonrpc: '2.0', method: 'notifications/cancelled', params });
      },
    });
  }

  #post(message: JSONRPCMessage): void {
    this.send(message).catch((err: unknown) => {
      this.host.log.warn({ err }, 'cannot send a notification');
    });
  }

  #drop(id: unknown): void {
    void this.#open.get(id)?.close();
    this.#open.delete(id);
  }
}
