import { type Expression, expressionBuilder, type SqlBool } from 'kysely';
import type { Keyring } from '../../keys/keyring.ts';
import type { Tables } from '../tables.ts';

/** Which pages a caller may read. */
export interface Visibility {
  /** For a controller's export or erasure, which no access list limits (PCP §1.2). */
  everything?: boolean;
  partitions: readonly string[];
  sensitive: boolean;
  /** Where it sees everybody's proposals. Elsewhere it sees those of `author`. */
  reviewed: readonly string[];
  /** As `authorKeyOf` gives it. */
  author: string;
}

export interface ContextBinding {
  contextId: string;
  keys: Keyring;
  keyGeneration: number;
  visibility: Visibility;
  /** The request's instant: pages that expire by then are gone. */
  now: number;
}

// Not tied to one query, since each condition names the table that it is about.
const eb = expressionBuilder<Tables, 'pages' | 'page_versions' | 'proposals'>();

/** The condition that PCP §7.3 wants in the data query itself. */
export function isVisible(
  table: 'pages' | 'page_versions' | 'proposals',
  visibility: Visibility,
): Expression<SqlBool> {
  if (visibility.everything) {
    return eb.and([]);
  }
  const isIn = (names: readonly string[]) =>
    eb.or(names.map((name) => eb(`${table}.partition`, '=', name)));
  const conditions = [isIn(visibility.partitions)];
  if (!visibility.sensitive) {
    conditions.push(eb(`${table}.sensitive`, '=', 0));
  }
  if (table !== 'page_versions') {
    conditions.push(
      eb.or([
        eb(`${table}.review_state`, '=', 'approved'),
        isIn(visibility.reviewed),
        eb(`${table}.author`, '=', visibility.author),
        eb(`${table}.author_for`, '=', visibility.author),
      ]),
    );
  }
  return eb.and(conditions);
}
