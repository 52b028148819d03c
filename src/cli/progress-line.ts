import { SECOND } from '../pcp/time.ts';
import { say } from './output.ts';

const INTERVAL = 2 * SECOND;

/** Says how long work is getting on, now and then. Quick work says nothing. */
export function progressLine(): (message: string) => void {
  let last = performance.now();
  return (message) => {
    if (performance.now() - last >= INTERVAL) {
      last = performance.now();
      say(`${message}…`);
    }
  };
}
