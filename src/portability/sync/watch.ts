import { setTimeout as sleep } from 'node:timers/promises';
import type { Call } from '../../access/operation.ts';
import { sha256Of } from '../../keys/sha256.ts';
import type { Selection } from './bucket.ts';
import { listNotes } from './folder/listing.ts';

/** Keeps the watch of a large folder to a twentieth of one core. */
const REST_PER_WORK = 20;

export interface Watch {
  /** Gives `outlineOf`, through a glance: looking for changes writes no audit entry. */
  look(): Promise<string>;
  sync(): Promise<void>;
  intervalMs: number;
  signal: AbortSignal;
}

/** Changes whenever a sync could have something to do. It opens no page and no file. */
export async function outlineOf(call: Call, root: string, selection: Selection): Promise<string> {
  const pages = await call.records.pages.times(selection);
  return sha256Of(JSON.stringify([call.caller.context.epoch, pages, outlineOfFolder(root)]));
}

function outlineOfFolder(root: string): unknown {
  try {
    const { files, passedOver } = listNotes(root);
    return [files, [...passedOver]];
  } catch {
    // The sync that follows says what is wrong.
    return null;
  }
}

/** Polls, since file events get lost on network disks, and other processes change the bucket. */
export async function keepInStep({ look, sync, intervalMs, signal }: Watch): Promise<void> {
  let synced: string | undefined;
  while (!signal.aborted) {
    const started = performance.now();
    const outline = await look();
    const rest = Math.max(intervalMs, (performance.now() - started) * REST_PER_WORK);
    if (outline !== synced) {
      await sync();
      synced = outline;
    }
    await sleep(rest, undefined, { signal }).catch(() => undefined);
  }
}
