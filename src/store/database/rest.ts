import { setTimeout as sleep } from 'node:timers/promises';

/** Waits between the rounds of lasting work, and keeps no process alive. False once it should end. */
export function rest(milliseconds: number, signal: AbortSignal): Promise<boolean> {
  return sleep(milliseconds, true, { signal, ref: false }).catch(() => false);
}
