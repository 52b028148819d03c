import { downloadFile } from './download.ts';
import type { DownloadProgress, Embedder, EmbedderState, ModelInfo } from './embedder.ts';
import { ModelLoadError, ModelThread } from './model-thread.ts';
import { type Model, type ModelFile, missingFiles } from './models.ts';

const RETRY_PAUSE_MS = 60_000;

type ProgressListener = (progress: DownloadProgress) => void;

interface Failure {
  /** Whether getting the files would mend it. */
  needsFiles: boolean;
  reason: string;
  retryAt: number;
}

/** A model on this machine: fetched when asked, and loaded when first needed. */
export class LocalEmbedder implements Embedder {
  readonly model: ModelInfo;
  readonly #source: Model;
  readonly #closing = new AbortController();
  readonly #listeners = new Set<ProgressListener>();
  #progress: DownloadProgress = { received: 0, total: 0 };
  #download: Promise<void> | undefined;
  #failure: Failure | undefined;
  #thread: ModelThread | undefined;

  constructor(source: Model) {
    this.#source = source;
    this.model = source.info;
  }

  state(): EmbedderState {
    if (this.#thread && !this.#thread.ended) {
      return { kind: 'available' };
    }
    if (this.#download) {
      return { kind: 'downloading', ...this.#progress };
    }
    const failure = this.#failure;
    const [missing] = missingFiles(this.#source);
    if (!missing) {
      const paused = failure && !failure.needsFiles && Date.now() < failure.retryAt;
      return paused ? { kind: 'failed', reason: failure.reason } : { kind: 'available' };
    }
    if (!missing.source) {
      return { kind: 'failed', reason: `${missing.path} has changed or gone. Restart Holdall.` };
    }
    return failure ? { kind: 'failed', reason: failure.reason } : { kind: 'absent' };
  }

  async download(onProgress?: ProgressListener): Promise<void> {
    if (!this.#download) {
      const files = missingFiles(this.#source).filter((file) => file.source);
      if (files.length === 0 || Date.now() < (this.#failure?.retryAt ?? 0)) {
        return;
      }
      this.#download = this.#fetch(files).finally(() => {
        this.#download = undefined;
        this.#listeners.clear();
      });
    }
    if (onProgress) {
      this.#listeners.add(onProgress);
    }
    await this.#download;
  }

  wake(): void {
    if (!this.#thread) {
      // Whatever fails here fails again for the query, or has become the state.
      this.embedQuery('wake').catch(() => {});
    }
  }

  embedQuery(text: string): Promise<Float32Array> {
    return this.#embed(text, 'query');
  }

  embedPassages(texts: readonly string[]): Promise<Float32Array[]> {
    return Promise.all(texts.map((text) => this.#embed(text, 'passage')));
  }

  async close(): Promise<void> {
    this.#closing.abort(new Error('The embedder is closed.'));
    await Promise.all([this.#download, this.#thread?.stop(this.#closing.signal.reason)]);
  }

  async #fetch(files: ModelFile[]): Promise<void> {
    this.#progress = { received: 0, total: files.reduce((sum, file) => sum + file.bytes, 0) };
    const onBytes = (count: number) => {
      this.#progress.received += count;
      for (const listener of this.#listeners) {
        listener({ ...this.#progress });
      }
    };
    try {
      for (const file of files) {
        await downloadFile(file, { signal: this.#closing.signal, onBytes });
      }
      this.#failure = undefined;
    } catch (error) {
      const reason = `The embedding model could not be downloaded: ${innermostMessage(error)}.`;
      this.#failure = { needsFiles: true, reason, retryAt: Date.now() + RETRY_PAUSE_MS };
    }
  }

  async #embed(text: string, kind: 'query' | 'passage'): Promise<Float32Array> {
    try {
      return await this.#liveThread().embed(text, kind);
    } catch (error) {
      if (error instanceof ModelLoadError) {
        const needsFiles = missingFiles(this.#source).length > 0;
        const retryAt = needsFiles ? 0 : Date.now() + RETRY_PAUSE_MS;
        this.#failure = { needsFiles, reason: error.message, retryAt };
      }
      throw error;
    }
  }

  #liveThread(): ModelThread {
    this.#closing.signal.throwIfAborted();
    const state = this.state();
    if (state.kind !== 'available') {
      throw new Error(
        state.kind === 'failed' ? state.reason : 'The embedding model is not downloaded yet.',
      );
    }
    if (!this.#thread || this.#thread.ended) {
      this.#thread = new ModelThread(this.#source);
    }
    return this.#thread;
  }
}

/** `fetch` says only "fetch failed", and keeps the reason in its cause. */
function innermostMessage(error: unknown): string {
  if (!(error instanceof Error)) {
    return String(error);
  }
  const inner = error instanceof AggregateError ? error.errors[0] : error.cause;
  return inner ? innermostMessage(inner) : error.message;
}
