import { type Caller, hasRight } from '../access/caller.ts';
import { archiveFaded, findFaded } from '../graph/retention/faded.ts';
import { Unavailable } from '../pcp/errors.ts';
import { HOUR } from '../pcp/time.ts';
import { hasOverdue, RETENTION_SERVICE, sweep } from '../portability/erasure/retention.ts';
import { dropOldVectors } from '../search/vectors/old-models.ts';
import { keepDuty } from './duty.ts';
import type { Host } from './host.ts';

/** Removes what has expired, and archives what has faded. Several processes may do so at once. */
export async function sweepContexts(host: Host, stop?: AbortSignal): Promise<void> {
  const { store, clock, log } = host;
  await dropOldVectors(host);
  await sweepKeySlots(host);
  await store.writeHost(({ rateCounts }) => rateCounts.removeExpired(clock()));
  for (const id of await store.host.dueContexts.forSweeping(clock())) {
    if (stop?.aborted) {
      return;
    }
    // One context's trouble must not keep the others' pages beyond their time.
    await sweepContext(host, id).catch((err: unknown) => {
      if (err instanceof Unavailable) {
        throw err;
      }
      log.warn({ err, context: id }, 'cannot sweep a context');
    });
  }
}

async function sweepContext(host: Host, id: string): Promise<void> {
  const context = await host.store.host.contexts.byId(id);
  if (!context) {
    return;
  }
  const caller = await host.gate.asService(context, RETENTION_SERVICE);
  if (await host.runner.glance(caller, hasOverdue)) {
    await host.runner.run(caller, sweep, {});
  }
  if (host.custody.allowsUnattendedUse(context)) {
    await archiveFadedPages(host, caller);
  }
}

/** Emptying the log also takes the slots of spent refresh tokens and of browsers that signed out. */
async function sweepKeySlots({ store, clock }: Host): Promise<void> {
  const { dueContexts } = store.host;
  for (const id of await dueContexts.withExpiredSlots(clock())) {
    await store.writeHost((records) => records.keySlots(id, clock()).removeExpired());
  }
  if (await dueContexts.anyWithUserKeys()) {
    await store.emptyLog();
  }
}

/** As the person who asked for it, so that nothing hidden from them decides what is archived. */
async function archiveFadedPages({ gate, runner }: Host, service: Caller): Promise<void> {
  const { context, client, channel } = service;
  const partitions = await runner.glance(service, ({ records }) => records.partitions.all());
  for (const { name, archivesFor } of partitions) {
    const person = archivesFor && (await gate.byPrincipal(context, archivesFor));
    if (person && hasRight(person, name, 'write')) {
      const caller = { ...person, client, channel };
      const faded = await runner.glance(caller, (call, services) =>
        findFaded(call, services, name),
      );
      if (faded.length > 0) {
        await runner.run(caller, archiveFaded, { partition: name });
      }
    }
  }
}

/** Sweeps now and every hour, on one node at a time. */
export function keepSweeping(host: Host, ended: Promise<unknown>): Promise<void> {
  // Each model's vectors are kept only while a process that has that model sweeps.
  const name = `sweep ${host.embedder.model?.id ?? 'none'}`;
  return keepDuty(host, { name, interval: HOUR, run: (stop) => sweepContexts(host, stop) }, ended);
}
