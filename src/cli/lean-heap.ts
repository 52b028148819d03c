import { setFlagsFromString } from 'node:v8';

/**
 * For a process that stays: V8 would let garbage grow to three times what is in use. Call it once
 * the code is loaded, since V8 refuses bytecode that was made under other flags.
 */
export function keepHeapLean(): void {
  setFlagsFromString('--heap-growing-percent=25');
}
