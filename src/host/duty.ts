import { SECOND } from '../pcp/time.ts';
import { rest } from '../store/database/rest.ts';
import type { Host } from './host.ts';

/** How long a duty can lie idle once its lease is free. */
const STANDBY_INTERVAL = 5 * SECOND;

/** Background work that recurs. */
export interface Duty {
  name: string;
  interval: number;
  run(stop: AbortSignal): Promise<void>;
}

/**
 * Does a duty for all nodes while this one holds its lease, and stands by while another does.
 * Resolves after `ended`, once the lease is given back.
 */
export function keepDuty(host: Host, duty: Duty, ended: Promise<unknown>): Promise<void> {
  const { name } = duty;

  async function run(stop: AbortSignal): Promise<void> {
    await host.store.underLease(name, (lost) => {
      host.log.info({ duty: name }, 'took on a background job');
      return repeat(host, duty, AbortSignal.any([lost, stop]));
    });
  }

  return repeat(host, { name, interval: STANDBY_INTERVAL, run }, abortedAfter(ended));
}

/** Now, and then after each interval, whatever fails. */
export async function repeat({ log }: Host, duty: Duty, stop: AbortSignal): Promise<void> {
  do {
    await duty.run(stop).catch((err: unknown) => {
      log.warn({ err, duty: duty.name }, 'a background job failed, and will be tried again');
    });
  } while (await rest(duty.interval, stop));
}

export function abortedAfter(ended: Promise<unknown>): AbortSignal {
  const controller = new AbortController();
  const abort = () => controller.abort();
  ended.then(abort, abort);
  return controller.signal;
}
