import { type Caller, hasRight } from '../access/caller.ts';
import { hasUserKeys } from '../access/custody.ts';
import { archiveFaded, findFaded } from '../graph/retention/faded.ts';
import { HOUR } from '../pcp/time.ts';
import { hasOverdue, RETENTION_SERVICE, sweep } from '../portability/erasure/retention.ts';
import { dropOldVectors } from '../search/vectors/old-models.ts';
import type { Host } from './host.ts';

/** Removes what has expired, and archives what has faded. Several processes may do so at once. */
export async function sweepContexts(host: Host): Promise<void> {
  await dropOldVectors(host);
  await sweepKeySlots(host);
  for (const context of await host.store.host.contexts.all()) {
    const caller = await host.gate.asService(context, RETENTION_SERVICE);
    if (await host.runner.glance(caller, hasOverdue)) {
      await host.runner.run(caller, sweep, {});
    }
    if (host.custody.allowsUnattendedUse(context)) {
      await archiveFadedPages(host, caller);
    }
  }
}

/** Emptying the log also takes the slots of spent refresh tokens and of browsers that signed out. */
async function sweepKeySlots({ store, clock }: Host): Promise<void> {
  const hosted = await store.host.contexts.withSuspended();
  const withSlots = hosted.map(({ context }) => context).filter(hasUserKeys);
  for (const { id } of withSlots) {
    await store.writeHost((records) => records.keySlots(id, clock()).removeExpired());
  }
  if (withSlots.length > 0) {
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

/** Sweeps now and every hour, until `ended`. It never keeps a process alive. */
export function keepSweeping(host: Host, ended: Promise<unknown>): void {
  function sweepNow(): void {
    sweepContexts(host).catch((err: unknown) =>
      host.log.warn({ err }, 'cannot sweep expired pages'),
    );
  }
  const timer = setInterval(sweepNow, HOUR).unref();
  void ended.then(() => clearInterval(timer));
  sweepNow();
}
