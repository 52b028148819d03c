import { setFlagsFromString } from 'node:v8';
import { SECOND } from '../pcp/time.ts';

/** Once a flag has changed, V8 refuses the bytecode that makes a start quick. */
const AFTER_START = 3 * SECOND;

/** For a process that stays. V8 would let garbage grow to three times what is in use. */
export function keepHeapLean(): void {
  setTimeout(setFlagsFromString, AFTER_START, '--heap-growing-percent=25').unref();
}
