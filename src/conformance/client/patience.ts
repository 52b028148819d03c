import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../../pcp/time.ts';

/** PCP does not promise that an index or a log is up to date at once, so a miss is tried again. */
export async function eventually(holds: () => Promise<boolean>, withinMs = 3 * SECOND) {
  const deadline = Date.now() + withinMs;
  while (!(await holds())) {
    if (Date.now() >= deadline) {
      return false;
    }
    await sleep(withinMs / 10);
  }
  return true;
}
