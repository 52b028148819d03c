import { PcpError } from '../../pcp/errors.ts';

/** The server turned a request away for its credentials, so it did not act on it. */
export class SignInNeeded extends PcpError {
  constructor(id: string) {
    super(
      'forbidden',
      `${id} wants a new sign-in or header; the owner can run "holdall connection login ${id}"`,
    );
  }
}

/** The message is our fixed text, and completes "the connection …". */
export class Unreachable extends Error {
  override readonly name = 'Unreachable';
}

/** Gives none of a library's words, which may quote the server's answer or our credentials. */
export function failureOf(id: string, error: unknown, otherwise: string): PcpError {
  if (error instanceof PcpError) {
    return error;
  }
  for (let cause = error; cause instanceof Error; cause = cause.cause) {
    if (cause instanceof Unreachable) {
      return new PcpError('internal', `${id} ${cause.message}`);
    }
  }
  return new PcpError('internal', `${id} ${otherwise}`);
}
