import type { JSONRPCErrorResponse, JSONRPCRequest } from '@modelcontextprotocol/server';
import { isJSONRPCRequest } from '@modelcontextprotocol/server';
import type { Host } from '../../host/host.ts';
import { isJsonObject } from '../../pcp/json.ts';
import { type Authenticate, toProtocolError } from '../requests.ts';
import { StreamPlace } from './stream-place.ts';
import { subscribe } from './topics.ts';
import { Watch } from './watch.ts';

export function isListenRequest(message: unknown): message is JSONRPCRequest {
  return (
    isJsonObject(message) && message.method === 'subscriptions/listen' && isJSONRPCRequest(message)
  );
}

export interface Subscription {
  watch: Watch;
  /** Must be called once it is over, started or not. */
  close(): Promise<void>;
}

/** Audits a `subscriptions/listen` and notes how its topics stand, or gives the refusal to send. */
export async function openSubscription(
  host: Host,
  authenticate: Authenticate,
  { id, params }: JSONRPCRequest,
): Promise<Subscription | JSONRPCErrorResponse> {
  const watch = new Watch(host, authenticate);
  const place = new StreamPlace(host);
  async function close(): Promise<void> {
    await Promise.all([place.release(), watch.stop()]);
  }

  try {
    const caller = await authenticate();
    const topics = await host.runner.run(caller, subscribe, params?.notifications);
    // First, so that a stream too many costs no look at the data.
    await place.take(caller.grant?.id);
    await watch.add(caller, topics);
    return { watch, close };
  } catch (cause) {
    await close();
    const { code, message, data } = toProtocolError(cause);
    return { jsonrpc: '2.0', id, error: { code, message, data } };
  }
}
