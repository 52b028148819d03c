import type { Store } from '../store/store.ts';
import { DEFAULT_PORT } from './network-settings.ts';

/** Where a server on this data last listened, for the links that other processes give out. */
export async function readServerPort(store: Store): Promise<number> {
  return Number((await store.host.values.get('server_port')) ?? DEFAULT_PORT);
}

export async function saveServerPort(store: Store, port: number): Promise<void> {
  if (port === (await readServerPort(store))) {
    return;
  }
  await store.writeHost(async ({ values }) => {
    await values.settle('server_port', String(port));
    await values.change('server_port', String(port));
  });
}
