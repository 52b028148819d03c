import { backlogDuty } from './backlog.ts';
import { abortedAfter, keepDuty, repeat } from './duty.ts';
import { followingDuty } from './following.ts';
import { keepForgetting } from './forgetting.ts';
import type { Host } from './host.ts';
import { keepSweeping } from './retention.ts';

/** A server's background work. Resolves after `ended`, once its leases are given back. */
export async function workInBackground(host: Host, ended: Promise<unknown>): Promise<void> {
  const jobs = [keepSweeping(host, ended), keepForgetting(host, ended)];
  const { model } = host.embedder;
  if (!host.store.isShared) {
    jobs.push(repeat(host, followingDuty(host), abortedAfter(ended)));
  } else if (model) {
    // One node of many loads only the contexts that it is asked about, and follows no others.
    jobs.push(keepDuty(host, backlogDuty(host, model.id), ended));
  }
  await Promise.all(jobs);
}
