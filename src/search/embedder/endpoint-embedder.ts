import { setMaxListeners } from 'node:events';
import { z } from 'zod';
import { sha256Of } from '../../keys/sha256.ts';
import { SetupError } from '../../pcp/errors.ts';
import { type Clock, SECOND } from '../../pcp/time.ts';
import { EndpointFailure, type ModelEndpoint } from '../../remote/model-endpoint.ts';
import { type Embedder, type EmbedderState, type ModelInfo, NO_NOISE_FLOOR } from './embedder.ts';
import { toUnitLength } from './unit-length.ts';

const QUERY_MS = 10 * SECOND;
const BATCH_MS = 60 * SECOND;
const RETRY_PAUSE_MS = 30 * SECOND;
const TEXTS_PER_BATCH = 16;

/** How servers turn down a text that is too long for their model. */
const TOO_LONG_STATUSES = [400, 413, 422, 500];
const ALWAYS_FITS_CHARACTERS = 64;

const answerSchema = z.object({
  data: z.array(z.object({ index: z.int().default(0), embedding: z.array(z.number()) })),
});

export interface EmbeddingEndpoint extends Omit<ModelEndpoint, 'isPrivate'> {
  dimensions: number;
}

/** A model behind `/v1/embeddings`. After a failure it rests, so that searches do not all wait. */
export class EndpointEmbedder implements Embedder {
  readonly model: ModelInfo;
  readonly sendsTextTo: string;
  readonly #closing = new AbortController();
  #failure: { reason: string; retryAt: number } | undefined;

  constructor(
    private readonly endpoint: EmbeddingEndpoint,
    private readonly clock: Clock,
  ) {
    const { url, model, dimensions } = endpoint;
    // Some servers answer to any name, so the name alone does not tell models apart.
    const id = sha256Of(JSON.stringify([url.replace(/\/+$/, ''), model, dimensions])).slice(0, 16);
    this.model = { name: model, id, dimensions, noiseFloor: NO_NOISE_FLOOR };
    this.sendsTextTo = new URL(url).origin;
    // Each request under way listens to it.
    setMaxListeners(0, this.#closing.signal);
  }

  state(): EmbedderState {
    return this.#failure && this.clock() < this.#failure.retryAt
      ? { kind: 'failed', reason: this.#failure.reason }
      : { kind: 'available' };
  }

  async download(): Promise<void> {}

  async embedQuery(text: string): Promise<Float32Array> {
    const [vector] = await this.#embed([text], QUERY_MS);
    return vector as Float32Array;
  }

  async embedPassages(texts: readonly string[]): Promise<Float32Array[]> {
    const vectors: Float32Array[] = [];
    for (let start = 0; start < texts.length; start += TEXTS_PER_BATCH) {
      vectors.push(...(await this.#embed(texts.slice(start, start + TEXTS_PER_BATCH), BATCH_MS)));
    }
    return vectors;
  }

  async close(): Promise<void> {
    this.#closing.abort(new Error('The embedder is closed.'));
  }

  async #embed(texts: readonly string[], milliseconds: number): Promise<Float32Array[]> {
    const state = this.state();
    if (state.kind === 'failed') {
      throw new SetupError(state.reason);
    }
    try {
      return await this.#inParts(texts, milliseconds);
    } catch (error) {
      if (!(error instanceof EndpointFailure)) {
        throw error;
      }
      const reason = `The embedding endpoint ${error.message}.`;
      this.#failure = { reason, retryAt: this.clock() + RETRY_PAUSE_MS };
      throw new SetupError(reason);
    }
  }

  /** One text that is too long must not hold up the backlog: it gets the mean of its halves. */
  async #inParts(texts: readonly string[], milliseconds: number): Promise<Float32Array[]> {
    try {
      return await this.#ask(texts, milliseconds);
    } catch (error) {
      if (!(error instanceof EndpointFailure && TOO_LONG_STATUSES.includes(error.status ?? 0))) {
        throw error;
      }
      if (texts.length > 1) {
        const [first, second] = halves(texts);
        return [
          ...(await this.#inParts(first, milliseconds)),
          ...(await this.#inParts(second, milliseconds)),
        ];
      }
      const characters = [...texts.join('')];
      if (characters.length <= ALWAYS_FITS_CHARACTERS) {
        throw error;
      }
      const parts = halves(characters).map((half) => half.join(''));
      return [meanOf(await this.#inParts(parts, milliseconds))];
    }
  }

  async #ask(input: readonly string[], milliseconds: number): Promise<Float32Array[]> {
    const { signal } = this.#closing;
    // Loaded here, so that a start without an endpoint does not wait for Node's HTTP client.
    const { askModel } = await import('../../remote/ask-model.ts');
    const { data } = await askModel(
      { ...this.endpoint, isPrivate: true },
      { path: 'embeddings', body: { input }, answer: answerSchema, milliseconds, signal },
    );
    if (data.length !== input.length) {
      throw new EndpointFailure(`gave ${data.length} vectors for ${input.length} texts`);
    }
    return data.sort((a, b) => a.index - b.index).map(({ embedding }) => this.#checked(embedding));
  }

  #checked(embedding: number[]): Float32Array {
    const { length } = embedding;
    if (embedding.every((value) => value === 0)) {
      throw new EndpointFailure('gave an empty vector: check that the model is one for embeddings');
    }
    if (length !== this.model.dimensions) {
      throw new EndpointFailure(
        `gives vectors of ${length} numbers: set HOLDALL_EMBEDDER_DIMENSIONS to ${length}`,
      );
    }
    return toUnitLength(embedding);
  }
}

function halves<Item>(items: readonly Item[]): [Item[], Item[]] {
  const middle = Math.ceil(items.length / 2);
  return [items.slice(0, middle), items.slice(middle)];
}

function meanOf([first, second]: Float32Array[]): Float32Array {
  return toUnitLength(Array.from(first ?? [], (value, index) => value + (second?.[index] ?? 0)));
}
