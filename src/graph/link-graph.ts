import { type Link, linksOf, nameKey, namesOf, WIKILINK_TYPE } from '../pcp/links.ts';
import { uint } from '../search/index/columns.ts';
import { linkFrom, linkLabel } from '../search/index/link-labels.ts';
import { nameCode, rowsNamed } from '../search/index/name-table.ts';
import { FLAGS } from '../search/index/page-facts.ts';
import { entriesOf, rowOf, termsFrom } from '../search/index/postings.ts';
import { factOf, type PageRef, pathOf } from '../search/index/segment.ts';
import { compareText } from '../search/index/string-table.ts';
import type { Mask, MaskPart } from '../search/ranking/mask.ts';
import type { Page } from '../store/context/page-sealing.ts';
import { compareEdges, type Edge, keyOf } from './edges.ts';

/** The pages that a link could mean. */
interface Claims {
  holder?: PageRef;
  /** Those that have moved away from its path, oldest first. */
  movers: PageRef[];
  /** The oldest that is not archived, else the oldest. */
  namesake?: PageRef;
}

/**
 * The links among the pages of one mask. A page outside it is no node, and no link finds it. Like
 * its mask, it holds only until the next `await`.
 */
export class LinkGraph {
  readonly #claims = new Map<string, Claims>();

  constructor(readonly mask: Mask) {}

  nodes(): PageRef[] {
    return this.mask.parts.flatMap(({ segment, rows }) =>
      Array.from(rows, (row) => ({ segment, row })),
    );
  }

  nodeOf({ key }: { key: number }): PageRef | undefined {
    for (const part of this.mask.parts) {
      const row = part.segment.rowOf(key);
      if (row !== undefined && isSelected(part, row)) {
        return { segment: part.segment, row };
      }
    }
    return undefined;
  }

  named(name: string): PageRef[] {
    const code = nameCode(name);
    return this.mask.parts.flatMap((part) =>
      rowsNamed(part.segment.data.names, code)
        .filter((row) => isSelected(part, row))
        .map((row) => ({ segment: part.segment, row })),
    );
  }

  /** To and from a page, in an order that depends on nothing but paths and types. */
  edgesOf(page: Page): Edge[] {
    const node = this.nodeOf(page);
    if (!node) {
      return [];
    }
    const outgoing = linksOf(page).flatMap((link) => this.#edge(node, link));
    const names = namesOf(page);
    const qualified = foldersOf(page.path).flatMap((folder) =>
      names.map((name) => `${folder}/${name}`),
    );
    const incoming = [...new Set([...names, ...qualified])]
      .flatMap((name) => this.#edgesUnder(linkLabel.linksTo(name)))
      .filter(({ target }) => keyOf(target) === page.key);
    return distinct([...outgoing, ...incoming]).sort(compareEdges);
  }

  /** In no order. */
  allEdges(): Edge[] {
    return distinct(this.#edgesUnder(linkLabel.anyLink));
  }

  /** A page that takes over a path does not take over the links that were written before it. */
  resolve(source: PageRef, link: Link): PageRef | undefined {
    const { holder, movers, namesake } = this.#claimsOn(link.target);
    const written = Math.max(factOf(source, 'updated'), factOf(source, 'recorded'));
    const existed = (node: PageRef) => factOf(node, 'recorded') <= written;
    const claimants = holder ? [...movers, holder] : movers;
    const byPath = claimants.findLast(existed) ?? claimants.at(-1);
    if (!link.isWikilink) {
      return byPath;
    }
    // A name stays with the page that has taken an archived one's place.
    const isReplaced = byPath && namesake && isArchived(byPath) && !isArchived(namesake);
    return isReplaced ? namesake : (byPath ?? namesake);
  }

  #edge(source: PageRef, link: Link): Edge[] {
    const target = this.resolve(source, link);
    return target && keyOf(target) !== keyOf(source) ? [{ source, target, type: link.type }] : [];
  }

  #edgesUnder(prefix: string): Edge[] {
    const edges: Edge[] = [];
    for (const part of this.mask.parts) {
      for (const [label, entries] of termsFrom(part.segment.data.labels, prefix)) {
        const link = linkFrom(label);
        for (const source of selected(part, entries)) {
          edges.push(...this.#edge(source, link));
        }
      }
    }
    return edges;
  }

  #claimsOn(target: string): Claims {
    const path = target.toLowerCase();
    let claims = this.#claims.get(path);
    if (!claims) {
      const named = this.named(path).sort(oldestFirst);
      const namesakes = named.length > 0 ? named : this.#namedInFolder(path).sort(oldestFirst);
      claims = {
        holder: named.find((node) => pathOf(node).toLowerCase() === path),
        movers: this.#labelled(linkLabel.formerPath(path)).sort(oldestFirst),
        namesake: namesakes.find((node) => !isArchived(node)) ?? namesakes[0],
      };
      this.#claims.set(path, claims);
    }
    return claims;
  }

  /** `[[My Projects/Roof Plan]]`, as an editor writes it where two notes share a name. */
  #namedInFolder(target: string): PageRef[] {
    const slash = target.lastIndexOf('/');
    if (slash < 0) {
      return [];
    }
    const folder = nameKey(target.slice(0, slash));
    const named = this.named(target.slice(slash + 1));
    return named.filter((node) => foldersOf(pathOf(node)).includes(folder));
  }

  #labelled(label: string): PageRef[] {
    let found: PageRef[] = [];
    for (const part of this.mask.parts) {
      const entries = entriesOf(part.segment.data.labels, label);
      if (entries.length > 0) {
        found = found.concat(selected(part, entries));
      }
    }
    return found;
  }
}

/** For `a/b/c`, the keys of `a/b` and `b`. */
function foldersOf(path: string): string[] {
  const segments = path.split('/').slice(0, -1);
  return segments.map((_, start) => nameKey(segments.slice(start).join('/')));
}

function isArchived(node: PageRef): boolean {
  return (factOf(node, 'flags') & FLAGS.archived) !== 0;
}

function oldestFirst(a: PageRef, b: PageRef): number {
  return factOf(a, 'recorded') - factOf(b, 'recorded') || compareText(pathOf(a), pathOf(b));
}

function selected(part: MaskPart, entries: Uint32Array): PageRef[] {
  const nodes: PageRef[] = [];
  for (const entry of entries) {
    if (isSelected(part, rowOf(entry))) {
      nodes.push({ segment: part.segment, row: rowOf(entry) });
    }
  }
  return nodes;
}

function isSelected({ segment, passages }: MaskPart, row: number): boolean {
  const first = uint(segment.data.firstPassage, row);
  return first < uint(segment.data.firstPassage, row + 1) && passages[first] === 1;
}

/** A wikilink adds nothing where a typed link leads to the same page. */
function distinct(edges: readonly Edge[]): Edge[] {
  const byEnds = new Map<string, Edge[]>();
  for (const edge of edges) {
    const ends = `${keyOf(edge.source)} ${keyOf(edge.target)}`;
    const known = byEnds.get(ends) ?? [];
    if (known.length === 0 || edge.type !== WIKILINK_TYPE) {
      const others = known.filter(({ type }) => type !== WIKILINK_TYPE && type !== edge.type);
      byEnds.set(ends, [...others, edge]);
    }
  }
  return [...byEnds.values()].flat();
}
