import type { PageChange } from '../../store/context/index-records.ts';
import type { ChangeRange } from '../../store/context/index-segments.ts';
import { passagesIn } from '../index/segment-builder.ts';
import type { OpenIndex } from '../open-index.ts';
import type { WaitingPassage } from './backlog.ts';
import type { VectorKeeper } from './vector-keeper.ts';

/** A write waits for no more than this. The rest is backlog. */
const MAX_PASSAGES = 48;

/** Embeds the new passages of the pages that one commit has changed, without loading the index. */
export async function embedWritten(
  { storage: { records } }: OpenIndex,
  vectors: VectorKeeper,
  range: ChangeRange,
): Promise<void> {
  const changes = await records.changes(range, MAX_PASSAGES);
  // A page's key is the change that made it.
  const edited = new Set(changes.map(({ key }) => key).filter((key) => key <= range.after));
  const blocks = await records.vectors.holding(vectors.model.id, edited);
  const known = new Set(blocks.flatMap((block) => block.vectors ?? []).map(nameOf));
  const waiting = changes.flatMap(waitingIn).filter((passage) => !known.has(nameOf(passage)));
  if (waiting.length > 0) {
    await vectors.embed(waiting.slice(0, MAX_PASSAGES));
    await vectors.join();
  }
}

function waitingIn({ key, state }: PageChange): WaitingPassage[] {
  return typeof state === 'string'
    ? []
    : passagesIn(state).map((passage) => ({ ...passage, pageKey: key }));
}

function nameOf({ pageKey, hash }: Pick<WaitingPassage, 'pageKey' | 'hash'>): string {
  return `${pageKey}/${hash}`;
}
