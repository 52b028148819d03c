import { PcpError } from '../../pcp/errors.ts';
import { invalidInput } from '../../pcp/validation.ts';
import { quoted } from '../source/faults.ts';

const ENOUGH = 20;

/** Gathers what is wrong with an archive, so that one run names several faults. */
export class Findings {
  readonly #problems: string[] = [];

  add(name: string, problem: string): void {
    const file = quoted(name);
    this.#problems.push(problem.includes(file) ? problem : `${file}: ${problem}`);
    if (this.#problems.length >= ENOUGH) {
      this.throwIfAny();
    }
  }

  /** Undefined if `check` finds fault with the file. */
  async about<T>(name: string, check: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await check();
    } catch (error) {
      const isFault = error instanceof PcpError && error.code !== 'internal';
      if (!isFault || this.#problems.length >= ENOUGH) {
        throw error;
      }
      this.add(name, error.message);
      return undefined;
    }
  }

  throwIfAny(): void {
    if (this.#problems.length > 0) {
      throw invalidInput(this.#problems);
    }
  }
}
