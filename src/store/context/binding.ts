import type { Expression, ExpressionBuilder, SqlBool } from 'kysely';
import type { Keyring } from '../../keys/keyring.ts';
import type { Tables } from '../tables.ts';

/** Which pages a caller may read. */
export interface Visibility {
  partitions: readonly string[];
  sensitive: boolean;
}

export interface ContextBinding {
  contextId: string;
  keys: Keyring;
  visibility: Visibility;
  /** The request's instant: pages that expire by then are gone. */
  now: number;
}

/** The condition on a page or version that PCP §7.3 wants in the data query itself. */
export function isVisible(
  eb: ExpressionBuilder<Tables, 'pages' | 'page_versions'>,
  visibility: Visibility,
): Expression<SqlBool> {
  const inReadablePartition = eb.or(
    visibility.partitions.map((name) => eb('partition', '=', name)),
  );
  return visibility.sensitive
    ? inReadablePartition
    : eb.and([inReadablePartition, eb('sensitive', '=', 0)]);
}
