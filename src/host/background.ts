import { SECOND } from '../pcp/time.ts';
import { backlogDuty } from './backlog.ts';
import { abortedAfter, keepDuty, repeat } from './duty.ts';
import type { Host } from './host.ts';
import { keepSweeping } from './retention.ts';

const FORGETTING_INTERVAL = 3 * SECOND;

/** A server's background work. Resolves after `ended`, once its leases are given back. */
export async function workInBackground(host: Host, ended: Promise<unknown>): Promise<void> {
  const jobs = [keepSweeping(host, ended)];
  if (host.store.isShared) {
    jobs.push(...jobsOfNode(host, ended));
  } else {
    host.search.keepUp();
  }
  await Promise.all(jobs);
}

/** One node of many loads only the contexts that it is asked about, and follows no others. */
function jobsOfNode(host: Host, ended: Promise<unknown>): Promise<void>[] {
  const run = () => forgetOutdated(host);
  const forgetting = { name: 'forget', interval: FORGETTING_INTERVAL, run };
  const { model } = host.embedder;
  return [
    repeat(host, forgetting, abortedAfter(ended)),
    ...(model ? [keepDuty(host, backlogDuty(host, model.id), ended)] : []),
  ];
}

/** Requests never rely on this. It takes out of memory what another node has erased or locked. */
async function forgetOutdated({ store, custody, search }: Host): Promise<void> {
  for (const context of await store.host.dueContexts.outdatedAmong(custody.opened())) {
    search.forget(context);
    custody.forget(context);
  }
}
