import type { Embedder } from './embedder.ts';

const refuse = () => Promise.reject(new Error('The embedder is off.'));

export const NO_EMBEDDER: Embedder = {
  model: undefined,
  state: () => ({ kind: 'off' }),
  download: async () => {},
  embedQuery: refuse,
  embedPassages: refuse,
  close: async () => {},
};

/** In place of an endpoint, for a context whose text the host may not pass on. */
export const WITHHELD_EMBEDDER: Embedder = {
  ...NO_EMBEDDER,
  state: () => ({
    kind: 'failed',
    reason: "This context's keys are its own, so its text is not sent to the embedding endpoint.",
  }),
};
