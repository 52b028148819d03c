import { hasUserKeys } from '../access/custody.ts';
import { HOUR } from '../pcp/time.ts';
import { hasOverdue, RETENTION_SERVICE, sweep } from '../portability/erasure/retention.ts';
import type { Host } from './host.ts';

/** Removes what has expired, in every context. Several processes may do so at once. */
export async function sweepContexts(host: Host): Promise<void> {
  for (const context of await host.store.host.contexts.all()) {
    if (hasUserKeys(context)) {
      await host.store.writeHost((records) =>
        records.keySlots(context.id, host.clock()).removeExpired(),
      );
    }
    const caller = await host.gate.asService(context, RETENTION_SERVICE);
    if (await host.runner.glance(caller, hasOverdue)) {
      await host.runner.run(caller, sweep, {});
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
