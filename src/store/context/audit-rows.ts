import type { Selectable } from 'kysely';
import { sha256Of } from '../../keys/sha256.ts';
import { type AuditEntry, auditEntrySchema } from '../../pcp/audit-entry.ts';
import { withoutAbsent } from '../../pcp/json.ts';
import { toUtc } from '../../pcp/time.ts';
import type { Tables } from '../tables.ts';

export const AUDIT_ROW = [
  'position',
  'entry',
  'at',
  'principal',
  'on_behalf_of',
  'grant_id',
] as const;

export type AuditRow = Pick<Selectable<Tables['audit_entries']>, (typeof AUDIT_ROW)[number]>;

/** Entries are not sealed. One is damaged if it is no entry, or not the one that its row describes. */
export function soundEntry(row: AuditRow): AuditEntry | undefined {
  let entry: AuditEntry;
  try {
    entry = JSON.parse(row.entry);
    auditEntrySchema.parse(entry);
  } catch {
    return undefined;
  }
  const agrees =
    Date.parse(entry.at) === row.at &&
    (entry.principal ?? null) === row.principal &&
    (entry.on_behalf_of ?? null) === row.on_behalf_of &&
    (entry.grant ?? null) === row.grant_id;
  return agrees ? entry : undefined;
}

/** Stands in the log for a damaged entry, so that the gap shows. */
export function entryForDamaged(row: AuditRow): AuditEntry {
  return withoutAbsent({
    id: `au_${sha256Of(JSON.stringify([row.position, row.at, row.entry])).slice(0, 20)}`,
    at: toUtc(row.at),
    principal: row.principal ?? undefined,
    on_behalf_of: row.on_behalf_of ?? undefined,
    grant: row.grant_id ?? undefined,
    channel: 'system',
    action: 'audit.damaged',
    categories: ['audit'],
    outcome: 'internal',
  });
}
