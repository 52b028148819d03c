import { ProtocolError, ProtocolErrorCode, type ServerContext } from '@modelcontextprotocol/server';
import type { Caller } from '../access/caller.ts';
import type { Oversight } from '../access/progress.ts';
import { type ErrorCode, PcpError } from '../pcp/errors.ts';
import { errorBody } from './results.ts';

/** Reads the grant afresh, and throws `forbidden` once it has ended. */
export type Authenticate = () => Promise<Caller>;

const { InvalidParams, InvalidRequest, InternalError } = ProtocolErrorCode;

const RPC_CODES: Partial<Record<ErrorCode, number>> = {
  invalid_input: InvalidParams,
  not_found: InvalidParams,
  too_large: InvalidParams,
  internal: InternalError,
};

/** Only tools have a failed result. Other requests carry PCP's code in a JSON-RPC error. */
export function toProtocolError(error: unknown): ProtocolError {
  if (error instanceof PcpError) {
    const code = RPC_CODES[error.code] ?? InvalidRequest;
    return new ProtocolError(code, `${error.code}: ${error.message}`, errorBody(error));
  }
  return error instanceof ProtocolError
    ? error
    : new ProtocolError(InternalError, 'internal: the server could not finish this request');
}

export async function answer<Result>(
  authenticate: Authenticate,
  work: (caller: Caller) => Promise<Result>,
): Promise<Result> {
  try {
    return await work(await authenticate());
  } catch (error) {
    throw toProtocolError(error);
  }
}

/** `progress` counts the reports. A count of pages or passages would include hidden ones. */
export function oversightOf({ mcpReq }: ServerContext, canStream: boolean): Oversight {
  const { signal } = mcpReq;
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined || !canStream) {
    return { signal };
  }
  let reports = 0;
  return {
    signal,
    progress(message) {
      const params = { progressToken, progress: ++reports, message };
      // A client that has gone misses nothing.
      mcpReq.notify({ method: 'notifications/progress', params }).catch(() => {});
    },
  };
}
