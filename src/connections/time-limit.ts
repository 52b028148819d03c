import type { Call } from '../access/operation.ts';
import { Cancelled, waitFor } from '../access/progress.ts';
import { PcpError } from '../pcp/errors.ts';
import { SECOND } from '../pcp/time.ts';
import type { Connection } from '../store/context/connection-shapes.ts';

/** Under the minute after which most clients give up, so that they get our reason. */
export const DEFAULT_TIMEOUT_SECONDS = 50;
export const MAX_TIMEOUT_SECONDS = 600;

/** Ends the wait at the connection's limit, whether or not `work` heeds its signal. */
export async function withinTimeLimit<T>(
  call: Call,
  { id, timeoutSeconds }: Connection,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const stop = new AbortController();
  const abort = () => stop.abort();
  const timer = setTimeout(abort, timeoutSeconds * SECOND);
  call.signal?.addEventListener('abort', abort);
  try {
    const oversight = { signal: stop.signal, progress: call.progress };
    return await waitFor(oversight, `Waiting for ${id}`, work(stop.signal));
  } catch (error) {
    if (!stop.signal.aborted) {
      throw error;
    }
    if (call.signal?.aborted) {
      throw new Cancelled();
    }
    throw new PcpError(
      'internal',
      `${id} did not answer within ${timeoutSeconds} s; check before repeating a change`,
    );
  } finally {
    clearTimeout(timer);
    call.signal?.removeEventListener('abort', abort);
  }
}
