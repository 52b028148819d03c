import { PcpError } from '../../pcp/errors.ts';
import type { SourceFile } from '../source/source.ts';
import type { Incoming, Passed } from './format.ts';

/** A file or record that cannot be imported. The message follows its name: "is not plain text". */
export class Unreadable extends Error {
  override readonly name = 'Unreadable';
}

export function invalid(source: string, cause: unknown): Passed {
  if (cause instanceof Unreadable || cause instanceof PcpError) {
    return { source, outcome: 'invalid', message: cause.message };
  }
  // A library's message may quote the content.
  const { code, name } = cause as NodeJS.ErrnoException;
  return { source, outcome: 'invalid', message: `cannot be read (${code ?? name})` };
}

/** Reads one file after another. One that fails is reported, and the rest go on. */
export async function* eachFile(
  files: readonly SourceFile[],
  read: (file: SourceFile) => AsyncIterable<Incoming>,
): AsyncGenerator<Incoming> {
  for (const file of files) {
    try {
      yield* read(file);
    } catch (cause) {
      yield invalid(file.name, cause);
    }
  }
}
