import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { environmentWith } from '../holdall.js';

const FILL = fileURLToPath(new URL('fill-folder.js', import.meta.url));

/** Data folders of seeded pages. Each size is filled once, and kept in `kept` if that is given. */
export class Folders {
  #scratch = mkdtempSync(join(tmpdir(), 'holdall-bench-'));
  #filled;

  constructor(kept) {
    this.#filled = kept ?? this.#scratch;
    mkdirSync(this.#filled, { recursive: true });
  }

  empty() {
    return mkdtempSync(join(this.#scratch, 'data-'));
  }

  /** A copy, so that no part of the run meets what another has written. */
  withPages(pages) {
    const filled = join(this.#filled, `${pages}-pages`);
    if (!existsSync(filled)) {
      console.error(`Storing ${pages} pages.`);
      const draft = mkdtempSync(`${filled}-draft-`);
      const env = environmentWith({ HOLDALL_DATA: draft });
      execFileSync(process.execPath, [FILL, String(pages)], { env, stdio: 'inherit' });
      renameSync(draft, filled);
    }
    const copy = this.empty();
    cpSync(filled, copy, { recursive: true });
    return copy;
  }

  remove() {
    rmSync(this.#scratch, { recursive: true, force: true });
  }
}
