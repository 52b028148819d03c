import type { Call } from '../../access/operation.ts';
import { unicodeEscape } from '../../pcp/json.ts';
import type { Encryption, Manifest, Omission } from '../../pcp/manifest.ts';
import type { ContextRecords } from '../../store/context/context-records.ts';
import { DAMAGED, type OrDamaged } from '../../store/context/damage.ts';
import type { StoredFile } from '../../store/context/files.ts';
import type { Page } from '../../store/context/page-sealing.ts';
import type { Locks } from './encryption.ts';

/** One file of an archive. Long content is a function that can be read more than once. */
export interface Entry {
  path: string;
  content: Buffer | (() => AsyncIterable<Buffer>);
  encryption?: Encryption;
}

export interface ExportRequest extends Locks {
  version: string;
  includeAudit: boolean;
  /** Limits the archive to these pages as they are now, and their originals. */
  selects?(page: Page): boolean;
}

/** What the files of an archive add up to, gathered as they go out. */
export class Draft {
  readonly named = { principals: new Set<string>(), partitions: new Set<string>() };
  /** Every exported page by its key, with the hashes of what it now comes from. */
  readonly pages = new Map<number, { path: string; originals: string[] }>();
  /** What a restore left to be exported verbatim, by its path in the archive. */
  readonly kept = new Map<string, StoredFile>();
  readonly parts: Partial<Manifest> = {};
  readonly #damaged = new Map<string, number>();

  constructor(
    readonly call: Call,
    /** A snapshot, unlike the call's own. */
    readonly records: ContextRecords,
    readonly request: ExportRequest,
    readonly isFull: boolean,
  ) {}

  name(...principals: (string | undefined)[]): void {
    for (const principal of principals) {
      if (principal) {
        this.named.principals.add(principal);
      }
    }
  }

  /** Whatever is not sound is declared in the manifest, under the category `what`. */
  isSound<T>(value: OrDamaged<T>, what: string): value is T {
    if (value === DAMAGED) {
      this.#damaged.set(what, (this.#damaged.get(what) ?? 0) + 1);
    }
    return value !== DAMAGED;
  }

  damage(): Omission[] {
    const detail = 'damaged in the database, and cannot be unsealed';
    return [...this.#damaged].map(([what, count]) => ({ what, reason: 'error', count, detail }));
  }
}

export function jsonEntry(path: string, value: unknown): { path: string; content: Buffer } {
  return { path, content: Buffer.from(`${JSON.stringify(value, null, 2)}\n`) };
}

/** Escapes the characters that some readers, such as Python's, take for the end of a line. */
export function jsonLines(lines: readonly string[]): Buffer {
  const text = lines.map((line) => `${line}\n`).join('');
  return Buffer.from(text.replace(/[\u0085\u2028\u2029]/g, unicodeEscape));
}
