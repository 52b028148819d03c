import { SECOND } from '../pcp/time.ts';
import { abortedAfter, repeat } from './duty.ts';
import type { Host } from './host.ts';

const INTERVAL = 3 * SECOND;

/** Takes out of memory what another process has erased or locked. Requests never rely on this. */
export function keepForgetting(host: Host, ended: Promise<unknown>): Promise<void> {
  async function run(): Promise<void> {
    for (const holder of [host.search, host.custody]) {
      for (const context of await host.store.host.dueContexts.outdatedAmong(holder.opened())) {
        holder.forget(context);
      }
    }
  }

  return repeat(host, { name: 'forget', interval: INTERVAL, run }, abortedAfter(ended));
}
