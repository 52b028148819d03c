/** Background work that runs once at a time, and never keeps a process alive while it waits. */
export class Chore {
  #timer: NodeJS.Timeout | undefined;
  #lastRun: Promise<unknown> = Promise.resolve();
  #runs = 0;

  constructor(private readonly onError: (error: unknown) => void) {}

  get isIdle(): boolean {
    return this.#timer === undefined && this.#runs === 0;
  }

  /** Calls that come before the work has started are answered by that one run. */
  schedule(delay: number, work: () => Promise<void>): void {
    this.#timer ??= setTimeout(() => {
      const started = () => {
        this.#timer = undefined;
        return work();
      };
      this.run(started).catch(this.onError);
    }, delay).unref();
  }

  run(work: () => Promise<void>): Promise<void> {
    this.#runs++;
    const run = this.#lastRun.then(work).finally(() => this.#runs--);
    this.#lastRun = run.catch(() => {});
    return run;
  }

  /** Drops what is scheduled, and waits for what is running. */
  async stop(): Promise<void> {
    clearTimeout(this.#timer);
    await this.#lastRun;
  }
}
