import { SECOND } from '../pcp/time.ts';
import { rest } from '../store/database/rest.ts';
import type { Host } from './host.ts';

/** How long a duty can lie idle once its node has gone. */
const RETRY = 5 * SECOND;

/** Work that recurs, and that one node does for all. */
export interface Duty {
  name: string;
  interval: number;
  run(stop: AbortSignal): Promise<void>;
}

/**
 * Does a duty while this process holds its lease, and stands by while another node does. Resolves
 * after `ended`, once the lease is given back. It never keeps a process alive.
 */
export async function keepDuty(host: Host, duty: Duty, ended: Promise<unknown>): Promise<void> {
  const { name, interval } = duty;
  const ending = new AbortController();
  void ended.finally(() => ending.abort()).catch(() => {});

  const report = (err: unknown) => host.log.warn({ err, duty: name }, 'a background job failed');

  async function serve(lost: AbortSignal): Promise<void> {
    const stop = AbortSignal.any([lost, ending.signal]);
    host.log.info({ duty: name }, 'took on a background job');
    do {
      await duty.run(stop).catch(report);
    } while (await rest(interval, stop));
  }

  do {
    await host.store.underLease(name, serve).catch(report);
  } while (await rest(RETRY, ending.signal));
}
