import { MAX_RESULT_BYTES } from '../pcp/limits.ts';
import type { Tool } from './tool.ts';

/** A tool's `_meta`, which Claude Code reads and other clients ignore. */
export function clientHintsOf({ isAlwaysLoaded }: Tool): Record<string, unknown> {
  return {
    // By default it shows its model only the first 2 KB of a result beyond 50,000 characters.
    'anthropic/maxResultSizeChars': 2 * MAX_RESULT_BYTES,
    ...(isAlwaysLoaded && { 'anthropic/alwaysLoad': true }),
  };
}
