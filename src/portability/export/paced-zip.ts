import { once } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import ZipStream from 'zip-stream';

const HEADERS_PER_TURN = 100;

/** What zip-stream's `finalize` uses. It has no public way, so a test compares the bytes of both. */
interface Internals {
  _entries: object[];
  _archive: { centralOffset: number; centralLength: number };
  _writeCentralFileHeader(entry: object): void;
  _writeCentralDirectoryZip64(): void;
  _writeCentralDirectoryEnd(): void;
  isZip64(): boolean;
}

/**
 * A zip ends with a list of all its entries, which `finalize` writes without a pause: seconds for
 * 100,000 of them. This writes the same bytes, as they are read, and lets other requests in between.
 */
export class PacedZip extends ZipStream {
  async finishInSteps(): Promise<void> {
    const zip = this as unknown as Internals;
    const start = this.getBytesWritten();
    for (const [index, entry] of zip._entries.entries()) {
      if (index % HEADERS_PER_TURN === 0) {
        await this.#pause();
      }
      zip._writeCentralFileHeader(entry);
    }
    zip._archive.centralOffset = start;
    zip._archive.centralLength = this.getBytesWritten() - start;
    if (zip.isZip64()) {
      zip._writeCentralDirectoryZip64();
    }
    zip._writeCentralDirectoryEnd();
    this.end();
  }

  async #pause(): Promise<void> {
    if (this.writableNeedDrain) {
      await once(this, 'drain');
    }
    await nextTurn();
  }
}
