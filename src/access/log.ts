import { destination, type Logger, pino } from 'pino';

export type Log = Logger;

/** JSON lines on stderr, since stdout belongs to results and to MCP. */
export function createLog(level: string): Log {
  return pino({ level, base: undefined, serializers: { err: describeError } }, destination(2));
}

/** Leaves out the message: a parser's or a database's may quote the content that it choked on. */
function describeError(error: unknown): object {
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
