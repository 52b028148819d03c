import type { z } from 'zod';
import { invalidInput } from '../pcp/validation.ts';

/** A cursor holds only what its caller has been shown already, so it needs no seal. */
export function writeCursor(position: readonly (string | number)[]): string {
  return Buffer.from(JSON.stringify(position)).toString('base64url');
}

export function readCursor<Position>(schema: z.ZodType<Position>, cursor: string): Position {
  try {
    return schema.parse(JSON.parse(Buffer.from(cursor, 'base64url').toString()));
  } catch {
    throw invalidInput([
      "cursor: must be the next_cursor of this tool's previous result; leave it out to start again",
    ]);
  }
}
