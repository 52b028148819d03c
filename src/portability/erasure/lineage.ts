import { pathsContinuedBy } from '../../memory/long-text.ts';
import type { Page } from '../../store/context/page-sealing.ts';

/** Keys of pages, by the path that they point to. */
type Links = Map<string, number[]>;

/** Which pages were derived from which, or continue which, also where that one has moved since. */
export class Lineage {
  readonly #paths = new Map<number, Set<string>>();
  readonly #derived: Links = new Map();
  readonly #continuing: Links = new Map();

  addPage({ key, path, frontmatter }: Page): void {
    this.#paths.set(key, new Set([path]));
    link(this.#derived, key, frontmatter.derived_from ?? []);
    link(this.#continuing, key, pathsContinuedBy(frontmatter));
  }

  addFormerPath({ key, path }: Page): void {
    this.#paths.get(key)?.add(path);
  }

  withDescendants(keys: ReadonlySet<number>): Set<number> {
    return this.#follow(this.#derived, keys);
  }

  withLaterParts(keys: ReadonlySet<number>): Set<number> {
    return this.#follow(this.#continuing, keys);
  }

  #follow(links: Links, keys: ReadonlySet<number>): Set<number> {
    const all = new Set(keys);
    // A set's iterator also visits what is added along the way.
    for (const key of all) {
      for (const path of this.#paths.get(key) ?? []) {
        for (const next of links.get(path) ?? []) {
          all.add(next);
        }
      }
    }
    return all;
  }
}

function link(links: Links, key: number, targets: readonly string[]): void {
  for (const target of targets) {
    const keys = links.get(target) ?? [];
    keys.push(key);
    links.set(target, keys);
  }
}
