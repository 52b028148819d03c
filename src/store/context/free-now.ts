import { MessageChannel } from 'node:worker_threads';

/**
 * Gives a large buffer's memory back at once, and leaves it empty. The garbage collector would let
 * tens of megabytes pile up first. `ArrayBuffer.transfer` does this from Node 22 on.
 */
export function freeNow({ buffer, byteLength }: Uint8Array): void {
  // A small one shares its memory with others.
  if (buffer instanceof ArrayBuffer && byteLength === buffer.byteLength) {
    const { port1, port2 } = new MessageChannel();
    port2.close();
    port1.close();
    port1.postMessage(undefined, [buffer]);
  }
}
