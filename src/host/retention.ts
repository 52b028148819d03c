import { type Caller, hasRight } from '../access/caller.ts';
import { Cancelled } from '../access/progress.ts';
import { archiveFaded, findFaded } from '../graph/retention/faded.ts';
import { Unavailable } from '../pcp/errors.ts';
import { DAY, HOUR } from '../pcp/time.ts';
import { pruneLog } from '../portability/erasure/prune-log.ts';
import { hasOverdue, RETENTION_SERVICE, sweep } from '../portability/erasure/retention.ts';
import { dropOldVectors } from '../search/vectors/old-models.ts';
import { keepDuty } from './duty.ts';
import type { Host } from './host.ts';

/** Removes what has expired, and archives what has faded. Several processes may do so at once. */
export async function sweepContexts(host: Host, stop?: AbortSignal): Promise<void> {
  const { store, clock } = host;
  await dropOldVectors(host);
  await sweepKeySlots(host);
  await store.writeHost(({ rateCounts }) => rateCounts.removeExpired(clock()));
  const due = await store.host.dueContexts.forSweeping(clock());
  await inEach(host, due, stop, (service) => sweepContext(host, service));
  await pruneLogs(host, stop);
}

async function inEach(
  { store, gate, log }: Host,
  ids: readonly string[],
  stop: AbortSignal | undefined,
  work: (service: Caller) => Promise<unknown>,
): Promise<void> {
  for (const id of ids) {
    if (stop?.aborted) {
      return;
    }
    try {
      const context = await store.host.contexts.byId(id);
      await (context && work(await gate.asService(context, RETENTION_SERVICE)));
    } catch (err) {
      if (err instanceof Unavailable) {
        throw err;
      }
      // One context's trouble must not keep the others' pages beyond their time.
      if (!(err instanceof Cancelled)) {
        log.warn({ err, context: id }, 'cannot sweep a context');
      }
    }
  }
}

/** By whole days, so that a log gets at most one entry a day for this. */
async function pruneLogs(host: Host, stop?: AbortSignal): Promise<void> {
  const { settings, store, runner, clock } = host;
  if (settings.auditDays === undefined) {
    return;
  }
  const before = (Math.floor(clock() / DAY) - settings.auditDays) * DAY;
  const due = await store.host.dueContexts.forPruning(before, clock(), RETENTION_SERVICE);
  await inEach(host, due, stop, (service) =>
    runner.run(service, pruneLog, { before }, { signal: stop }),
  );
}

async function sweepContext(host: Host, caller: Caller): Promise<void> {
  if (await host.runner.glance(caller, hasOverdue)) {
    await host.runner.run(caller, sweep, {});
  }
  if (host.custody.allowsUnattendedUse(caller.context)) {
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
