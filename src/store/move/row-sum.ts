import { sha256Of } from '../../keys/sha256.ts';

/** Counts rows and adds up their hashes, so that the order in which they come does not matter. */
export class RowSum {
  rows = 0;
  #sum = 0n;

  add(values: readonly unknown[]): void {
    this.rows++;
    this.#sum += BigInt(`0x${sha256Of(JSON.stringify(values))}`);
  }

  equals(other: RowSum): boolean {
    return this.rows === other.rows && this.#sum === other.#sum;
  }
}
