export interface ModelInfo {
  name: string;
  /** Changes whenever vectors stop being comparable: it covers the files and how they are used. */
  id: string;
  dimensions: number;
  /** The cosine under which a hit is noise for this model. */
  noiseFloor: number;
}

/** Where nothing is known of a model's cosines, no hit that leans its way is called noise. */
export const NO_NOISE_FLOOR = 0;

export type EmbedderState =
  | { kind: 'off' }
  /** Not downloaded yet. */
  | { kind: 'absent' }
  | { kind: 'downloading'; received: number; total: number }
  /** On disk; it loads on first use. */
  | { kind: 'available' }
  | { kind: 'failed'; reason: string };

/** Bytes of the model's files. */
export interface DownloadProgress {
  received: number;
  total: number;
}

/**
 * Turns text into vectors of unit length. A vector depends on its own text alone, and on all of
 * it. Where there is no true vector to give, a call rejects.
 */
export interface Embedder {
  /** Undefined when the embedder is off. */
  readonly model: ModelInfo | undefined;
  /** The origin of the endpoint, where text leaves this process. */
  readonly sendsTextTo?: string;
  /** Notices a model that another process has downloaded meanwhile. */
  state(): EmbedderState;
  /**
   * Fetches whatever the model lacks, and may run in several processes at once. Never rejects: a
   * failure becomes the state, and a call made after a pause tries again.
   */
  download(onProgress?: (progress: DownloadProgress) => void): Promise<void>;
  /** Starts loading a model that is on disk, for a query that is about to come. */
  wake?(): void;
  /** Goes ahead of any passages that are waiting. */
  embedQuery(text: string): Promise<Float32Array>;
  embedPassages(texts: readonly string[]): Promise<Float32Array[]>;
  close(): Promise<void>;
}
