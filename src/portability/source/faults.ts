import { PcpError } from '../../pcp/errors.ts';

/** A stranger's file name, fit for a message on a terminal. */
export function quoted(name: string): string {
  return JSON.stringify(name.slice(0, 200).toWellFormed()).replace(/[\p{Cc}\p{Cf}]/gu, '?');
}

export function unsafeEntry(name: string, problem: string): PcpError {
  return new PcpError('invalid_input', `the archive is unsafe: ${quoted(name)} ${problem}`);
}

/** Puts a decoder's complaint in our words. Ours, and those of the disk, pass as they are. */
export function asDamage(what: string, cause?: unknown): Error {
  if (cause instanceof PcpError || (cause instanceof Error && 'syscall' in cause)) {
    return cause;
  }
  const message = `${what} is damaged or cut short; copy or download it again`;
  return new PcpError('invalid_input', message, { cause });
}
