import { type Expression, sql as raw, type SqlBool } from 'kysely';

/** For rows whose `expires_at` is null where they last for good. */
export function lastsBeyond(instant: number): Expression<SqlBool> {
  return raw`(expires_at IS NULL OR expires_at > ${instant})`;
}
