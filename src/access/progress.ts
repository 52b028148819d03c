import { PcpError } from '../pcp/errors.ts';
import { SECOND } from '../pcp/time.ts';

const FIRST_REPORT_AFTER = SECOND / 4;
const REPORT_INTERVAL = 2 * SECOND;

/** How whoever waits for a call follows it, and gives up on it. */
export interface Oversight {
  readonly signal?: AbortSignal;
  /** Takes fixed words: never content, nor a count that hidden pages could change. */
  readonly progress?: (message: string) => void;
}

/** PCP has no code for this, and `internal` is its code for anything else. */
export class Cancelled extends PcpError {
  constructor() {
    super('internal', 'the call was cancelled');
  }
}

export function stopIfCancelled({ signal }: Oversight): void {
  if (signal?.aborted) {
    throw new Cancelled();
  }
}

/**
 * Waits for work that may be slow, and says so for as long as it is. Cancelling ends only the
 * wait, since other calls may need the same work.
 */
export function waitFor<T>(
  { signal, progress }: Oversight,
  message: string,
  work: Promise<T>,
): Promise<T> {
  return new Promise((resolve, reject) => {
    let timer = progress && setTimeout(report, FIRST_REPORT_AFTER);

    function report(): void {
      progress?.(message);
      timer = setTimeout(report, REPORT_INTERVAL);
    }

    function stop(): void {
      clearTimeout(timer);
      signal?.removeEventListener('abort', cancel);
    }

    function cancel(): void {
      stop();
      reject(new Cancelled());
    }

    work.then(resolve, reject).then(stop);
    if (signal?.aborted) {
      cancel();
    } else {
      signal?.addEventListener('abort', cancel);
    }
  });
}
