import type { Embedder, EmbedderState } from './embedder/embedder.ts';
import type { OpenIndex } from './open-index.ts';
import { conversationsIn } from './ranking/conversations.ts';
import { buildMask, type Selection } from './ranking/mask.ts';
import type { QueryVector } from './ranking/rank.ts';
import { speakersNamed } from './ranking/turn-factors.ts';
import { withoutSpeakers } from './text/speakers.ts';

/** A search waits for this many passages to be embedded. A longer backlog is left to upkeep. */
const SMALL_BACKLOG = 48;
/** A label that is seen less often may be a note's subject, as in "Allergy: peanuts". */
const MIN_TURNS_OF_A_NAME = 5;

/** Gets a search ready to go by meaning as well, or says why it cannot. */
export async function prepareMeaning(
  open: OpenIndex,
  embedder: Embedder,
  query: string,
  selection: Selection,
): Promise<{ vector?: QueryVector; notes: string[] }> {
  const state = embedder.state();
  if (!open.vectors || state.kind !== 'available') {
    return keywordsOnly(state);
  }

  // The model has a thread of its own, so stored vectors load while it works.
  let [values, backlog] = await Promise.all([
    embedder
      .embedQuery(textToEmbed(open, query, selection))
      .catch((err: unknown) => open.storage.log.warn({ err }, 'cannot embed a query')),
    open.backlog(selection, SMALL_BACKLOG),
  ]);
  if (!values) {
    return keywordsOnly(embedder.state());
  }

  if (backlog.passages > 0 && backlog.passages <= SMALL_BACKLOG) {
    await open.vectors.embed(backlog.next).catch((err: unknown) => {
      open.storage.log.warn({ err }, 'cannot embed passages');
    });
    backlog = await open.backlog(selection, 0);
  }
  const waiting =
    `Passages still waiting to be embedded: ${backlog.passages}. ` +
    'Until then only their keywords find them.';
  return {
    vector: { values, noiseFloor: open.vectors.model.noiseFloor },
    notes: backlog.passages > 0 ? [waiting] : [],
  };
}

function textToEmbed({ index }: OpenIndex, query: string, selection: Selection): string {
  const conversations = conversationsIn(buildMask(index, selection));
  const names = conversations ? speakersNamed(conversations, query, MIN_TURNS_OF_A_NAME) : [];
  return withoutSpeakers(query, names);
}

function keywordsOnly(state: EmbedderState): { notes: string[] } {
  return { notes: [`This search used keywords only, so try other words too. ${reasonOf(state)}`] };
}

export function reasonOf(state: EmbedderState): string {
  switch (state.kind) {
    case 'off':
      return 'The embedding model is turned off.';
    case 'absent':
      return 'The embedding model has not been downloaded yet.';
    case 'downloading':
      return 'The embedding model is still being downloaded.';
    case 'failed':
      return state.reason;
    case 'available':
      return 'The embedding model failed; the log has more.';
  }
}
