import type { Server } from '@modelcontextprotocol/server';
import type { Caller } from '../../access/caller.ts';
import type { Host } from '../../host/host.ts';
import { type Authenticate, answer } from '../requests.ts';
import { notificationOf, subscribe, type Topic } from './topics.ts';
import { Watch } from './watch.ts';

export type WatchList = (caller: Caller, list: Topic) => Promise<void>;

/**
 * Before 2026-07-28, notifications need a lasting connection, which only stdio has here. Clients
 * do not ask for list changes, so call the result for each list that one fetches.
 */
export function serveLegacySubscriptions(
  server: Server,
  host: Host,
  authenticate: Authenticate,
): WatchList {
  const watch = new Watch(host, authenticate);
  server.onclose = () => void watch.stop();

  async function add(caller: Caller, topics: Topic[]): Promise<void> {
    await watch.add(caller, topics);
    watch.start({
      notify(topic) {
        server.notification(notificationOf(topic)).catch((err: unknown) => {
          host.log.warn({ err }, 'cannot send a notification');
        });
      },
      end() {},
    });
  }

  server.setRequestHandler('resources/subscribe', ({ params }) =>
    answer(authenticate, async (caller) => {
      const held = watch.topics.flatMap((topic) => ('uri' in topic ? [topic.uri] : []));
      const resourceSubscriptions = [...new Set([...held, params.uri])];
      await add(caller, await host.runner.run(caller, subscribe, { resourceSubscriptions }));
      return {};
    }),
  );

  server.setRequestHandler('resources/unsubscribe', async ({ params: { uri } }) => {
    await watch.remove({ kind: 'resource_updated', uri });
    return {};
  });

  return (caller, list) => add(caller, [list]);
}
