import type { JSONRPCErrorResponse, JSONRPCRequest } from '@modelcontextprotocol/server';
import { isJSONRPCRequest } from '@modelcontextprotocol/server';
import type { Host } from '../../host/host.ts';
import { PcpError } from '../../pcp/errors.ts';
import { isJsonObject } from '../../pcp/json.ts';
import { type Authenticate, toProtocolError } from '../requests.ts';
import { subscribe } from './topics.ts';
import { Watch } from './watch.ts';

const MAX_STREAMS_PER_GRANT = 32;

/** This process's open subscriptions, by grant. */
const streams = new Map<string | undefined, number>();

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
  try {
    const caller = await authenticate();
    const watch = new Watch(host, authenticate);
    await watch.add(caller, await host.runner.run(caller, subscribe, params?.notifications));

    const release = takePlace(caller.grant?.id);
    return {
      watch,
      close() {
        release();
        return watch.stop();
      },
    };
  } catch (cause) {
    const { code, message, data } = toProtocolError(cause);
    return { jsonrpc: '2.0', id, error: { code, message, data } };
  }
}

function takePlace(grantId: string | undefined): () => void {
  const open = () => streams.get(grantId) ?? 0;
  if (open() >= MAX_STREAMS_PER_GRANT) {
    const limit = `a grant holds at most ${MAX_STREAMS_PER_GRANT} subscriptions; close one first`;
    throw new PcpError('rate_limited', limit);
  }
  streams.set(grantId, open() + 1);

  let isHeld = true;
  return () => {
    if (isHeld) {
      isHeld = false;
      streams.set(grantId, open() - 1);
    }
    if (open() === 0) {
      streams.delete(grantId);
    }
  };
}
