import { PcpError } from '../pcp/errors.ts';
import { SECOND } from '../pcp/time.ts';

/** A waiting call keeps the rights that it arrived with, so it must not wait for long. */
const LONGEST_WAIT = 30 * SECOND;

interface Line {
  running: number;
  /** In the order of their arrival. */
  waiting: Set<() => void>;
}

/** Lets each grant run only so many calls at once, so that a flood of them delays nobody else. */
export class Turns {
  readonly #lines = new Map<string, Line>();

  constructor(
    private readonly atOnce: number,
    private readonly mostWaiting: number,
  ) {}

  /** Gives a promise only where the call must wait. Unless that rejects, call `end` afterwards. */
  begin(key: string): Promise<void> | undefined {
    const line = this.#lines.get(key) ?? { running: 0, waiting: new Set() };
    this.#lines.set(key, line);
    if (line.running < this.atOnce) {
      line.running++;
      return undefined;
    }
    if (line.waiting.size >= this.mostWaiting) {
      return Promise.reject(tooMany(`${this.mostWaiting} calls are already waiting their turn`));
    }
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        line.waiting.delete(start);
        reject(tooMany('too many calls are under way'));
      }, LONGEST_WAIT);
      function start(): void {
        clearTimeout(timer);
        line.waiting.delete(start);
        resolve();
      }
      line.waiting.add(start);
    });
  }

  end(key: string): void {
    const line = this.#lines.get(key);
    const [startNext] = line?.waiting ?? [];
    if (startNext) {
      startNext();
    } else if (line && --line.running === 0) {
      this.#lines.delete(key);
    }
  }
}

function tooMany(cause: string): PcpError {
  return new PcpError('rate_limited', `${cause}; try again when they have been answered`);
}
