import { fstatSync, writeSync } from 'node:fs';
import { type DestinationStream, destination, type Logger, pino } from 'pino';

export type Log = Logger;

/** JSON lines on stderr, since stdout belongs to results and to MCP. */
export function createLog(level: string): Log {
  return pino({ level, base: undefined, serializers: { err: describeError } }, stderr());
}

/** On a full disk pino's own stream throws, and then tries to flush for ever. Lines are dropped instead. */
function stderr(): DestinationStream {
  if (!fstatSync(2).isFile()) {
    return destination(2);
  }
  return {
    write(line) {
      try {
        writeSync(2, line);
      } catch {
        // There is nowhere left to say so.
      }
    },
  };
}

/** Leaves out the message: a parser's or a database's may quote the content that it choked on. */
export function describeError(error: unknown): object {
  if (!(error instanceof Error)) {
    return { type: typeof error };
  }
  const ours = error.name === 'PcpError' || error.name === 'SetupError';
  return {
    type: error.name,
    code: 'code' in error ? error.code : undefined,
    message: ours ? error.message : undefined,
    cause: error.cause instanceof Error && 'code' in error.cause ? error.cause.code : undefined,
    stack: error.stack?.replace(error.message, '').match(/(?<=^ {4}at ).*/gm),
  };
}
