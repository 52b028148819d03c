import { DAY } from '../../pcp/time.ts';
import type { IndexParts } from '../open-index.ts';

/** Long enough that processes with different models keep each other's vectors, and a switch can be undone. */
const KEPT_MS = 30 * DAY;

/** Needs no keys, so it reaches every context. A process without a model drops nothing. */
export async function dropOldVectors({ store, embedder, clock }: IndexParts): Promise<void> {
  const { model } = embedder;
  if (!model) {
    return;
  }
  const now = clock();
  await store.writeHost(({ vectorModels }) => vectorModels.markUsed(model.id, now));
  for (let hasMore = true; hasMore; ) {
    hasMore = await store.writeHost((host) => host.vectorModels.dropUnusedSince(now - KEPT_MS));
  }
}
