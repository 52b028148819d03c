import { type JsonObject, withoutAbsent } from '../../../pcp/json.ts';
import { OWN_RELATION_PREFIX } from '../../../pcp/links.ts';
import { slugOf } from '../../../pcp/names.ts';

export interface Edge {
  /** In the source's own words. */
  type: string;
  target: string;
  weight?: unknown;
}

/** Genesys's names for two of our own. */
const OWN_TYPES = new Map([
  ['related_to', 'related'],
  ['temporal_sequence', 'follows'],
]);

const PCP_TYPES = ['supersedes', 'contradicts', 'refines', 'about', 'derived_from'];

/** What is left of a page's frontmatter. */
const MAX_BYTES = 7000;
const BYTES_PER_EDGE = 50;

/** A page's edges as frontmatter. If not all fit, PCP's own types go first and the note says so. */
export function linksOf(edges: readonly Edge[]): { frontmatter: JsonObject; note?: string } {
  const distinct = new Map(edges.map((edge) => [`${relOf(edge)} ${edge.target}`, edge]));
  const isOwn = ([, edge]: [string, Edge]): number => Number(PCP_TYPES.includes(relOf(edge)));
  const relations: JsonObject[] = [];
  const derived: string[] = [];
  let bytes = 0;
  for (const [key, edge] of [...distinct].sort((a, b) => isOwn(b) - isOwn(a))) {
    bytes += key.length + BYTES_PER_EDGE;
    if (bytes > MAX_BYTES) {
      break;
    }
    const { target, weight } = edge;
    const confidence = typeof weight === 'number' && weight >= 0 && weight <= 1 ? weight : null;
    if (relOf(edge) === 'derived_from') {
      derived.push(target);
    } else {
      relations.push(withoutAbsent({ rel: relOf(edge), target, confidence }));
    }
  }
  const kept = relations.length + derived.length;
  return {
    frontmatter: {
      ...(relations.length > 0 && { relations }),
      ...(derived.length > 0 && { derived_from: derived }),
    },
    note: kept < distinct.size ? `has ${distinct.size} relations, of which ${kept} fit` : undefined,
  };
}

function relOf({ type }: Edge): string {
  const name = slugOf(type).replaceAll('-', '_');
  if (PCP_TYPES.includes(name)) {
    return name;
  }
  return OWN_RELATION_PREFIX + (OWN_TYPES.get(name) ?? (/^[a-z]/.test(name) ? name : 'related'));
}

export function addTo<T>(groups: Map<string, T[]>, key: string, item: T): void {
  const group = groups.get(key) ?? [];
  group.push(item);
  groups.set(key, group);
}
