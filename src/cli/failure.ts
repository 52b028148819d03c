import { PcpError, SetupError } from '../pcp/errors.ts';
import { explainFullDisk } from '../pcp/full-disk.ts';

/** The command cannot be carried out as it was given. The message says what to do. */
export class UsageError extends Error {
  override readonly name = 'UsageError';
}

export function explain(error: unknown): string {
  if (error instanceof UsageError || error instanceof SetupError || error instanceof PcpError) {
    return error.message;
  }
  // A library's message may quote stored text, or a database's password.
  const { code, name } = error as NodeJS.ErrnoException;
  return (
    explainFullDisk(error) ??
    `could not finish (${code ?? name}). Check the settings and the disk, and try again. ` +
      'HOLDALL_LOG=debug shows where.'
  );
}
