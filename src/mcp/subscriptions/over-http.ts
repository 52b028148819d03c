import {
  createMcpHandler,
  type JSONRPCRequest,
  type Server,
  type ServerEventBus,
} from '@modelcontextprotocol/server';
import type { Host } from '../../host/host.ts';
import type { Authenticate } from '../requests.ts';
import { openSubscription } from './open.ts';

/** Each stream gets a handler and a bus of its own, so no event can reach another grant. */
export async function listenOverHttp(
  host: Host,
  authenticate: Authenticate,
  server: Server,
  request: Request,
  message: JSONRPCRequest,
): Promise<Response> {
  const subscription = await openSubscription(host, authenticate, message);
  if ('error' in subscription) {
    return Response.json(subscription);
  }

  let isStarted = false;
  const bus: ServerEventBus = {
    publish() {},
    subscribe(notify) {
      isStarted = true;
      const audience = { notify, end: () => void handler.close() };
      subscription.watch.start(audience);
      host.streams.add(audience);
      return () => {
        host.streams.delete(audience);
        void subscription.close();
      };
    },
  };
  const handler = createMcpHandler(() => server, { legacy: 'reject', bus });
  try {
    return await handler.fetch(request, { parsedBody: message });
  } finally {
    if (!isStarted) {
      await subscription.close();
    }
  }
}
