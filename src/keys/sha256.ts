import { createHash } from 'node:crypto';

/** In hex, as manifests and model hubs write it. It is unkeyed, so it hides nothing guessable. */
export function sha256Of(content: Uint8Array | string): string {
  return createHash('sha256').update(content).digest('hex');
}
