import { pathFor } from '../../import/paths.ts';

/** Finds a note by its path, its file's name, its title or an alias, in that order. */
export class NoteNames {
  readonly #paths = new Map<string, { path: string; rank: number }>();

  add(path: string, names: readonly string[]): void {
    names.map(keyOf).forEach((key, rank) => {
      if (rank < (this.#paths.get(key)?.rank ?? Number.POSITIVE_INFINITY)) {
        this.#paths.set(key, { path, rank });
      }
    });
  }

  /** A link to a note that is not there keeps the path that the note would get. */
  pathOf(name: string): string {
    return this.#paths.get(keyOf(name))?.path ?? pathFor(name.replace(/\.md$/i, ''));
  }
}

function keyOf(name: string): string {
  return name.normalize('NFC').replace(/\s+/g, ' ').toLowerCase().replace(/\.md$/, '');
}
