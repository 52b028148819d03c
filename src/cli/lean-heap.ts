import { setFlagsFromString } from 'node:v8';
import { SECOND } from '../pcp/time.ts';

/**
 * A start makes little garbage, so collecting often would only slow it. And it loads code, whose
 * bytecode V8 refuses once a flag has changed.
 */
const START_MS = 2 * SECOND;

/** For a process that stays: V8 would let garbage grow to three times what is in use. */
export function keepHeapLean(): void {
  setTimeout(() => setFlagsFromString('--heap-growing-percent=25'), START_MS).unref();
}
