import { z } from 'zod';
import { type Caller, hasRight, isController } from '../access/caller.ts';
import { type Call, defineOperation, withScopes } from '../access/operation.ts';
import { openCursor, sealCursor } from '../access/sealed-cursor.ts';
import { type AuditEntry, auditEntrySchema } from '../pcp/audit-entry.ts';
import { withoutAbsent } from '../pcp/json.ts';
import { MAX_RESULT_BYTES } from '../pcp/limits.ts';
import { cursorSchema, limitSchema, objectIdSchema, principalSchema } from '../pcp/names.ts';
import { itemsWithin } from '../pcp/text-size.ts';
import { utcSchema } from '../pcp/time.ts';
import type { AuditFilter, LoggedEntry } from '../store/context/audit.ts';

export const auditQuerySchema = z.object({
  since: utcSchema.optional().describe('From this UTC time, such as 2026-03-01T00:00:00Z.'),
  until: utcSchema.optional().describe('Up to this UTC time.'),
  principal: principalSchema.optional().describe('Only calls by this principal.'),
  grant: objectIdSchema.optional().describe("Only calls under this grant: an entry's grant."),
  category: z
    .string()
    .regex(/^[a-z][a-z0-9_.]{0,127}$/, 'must be one category, such as memory or profile.core')
    .optional()
    .describe('Such as memory, memory.sensitive, profile.core, profile.health or grant.'),
  limit: limitSchema.default(50).describe('At most 100. Default: 50.'),
  cursor: cursorSchema.optional().describe('next_cursor of the previous result.'),
});

const foundSchema = z.object({
  entries: z.array(auditEntrySchema),
  next_cursor: z.string().optional(),
});

export const listAudit = defineOperation({
  action: 'audit_list',
  input: auditQuerySchema,
  output: foundSchema,
  admit: withScopes('audit:read'),
  worksLocked: true,
  categories: ['audit'],
  run: (call, query) => findEntries(call, query),
});

/** Without what people did at the command line or in the dashboard, which can be far more. */
export const listClientAudit: typeof listAudit = {
  ...listAudit,
  run: (call, query) => findEntries(call, query, true),
};

export async function findEntries(
  call: Call,
  { since, until, principal, grant, category, limit, cursor }: z.infer<typeof auditQuerySchema>,
  byClient?: boolean,
): Promise<z.infer<typeof foundSchema>> {
  const { caller } = call;
  const seesAll = seesWholeLog(caller);
  const own = ownEntries(caller);
  // A filter must not find what the entries themselves would hide.
  const asksForHidden =
    (principal ?? caller.principal) !== caller.principal ||
    (own.grant !== undefined && (grant ?? own.grant) !== own.grant) ||
    (category !== undefined && !mayKnow(caller, category));
  if (!seesAll && asksForHidden) {
    return { entries: [] };
  }

  const found = await call.records.audit.list({
    since: since === undefined ? undefined : Date.parse(since),
    until: until === undefined ? undefined : Date.parse(until),
    principal,
    grant,
    ...(!seesAll && own),
    category,
    byClient,
    before: cursor === undefined ? undefined : openCursor(caller, 'audit', cursor),
    limit: limit + 1,
  });
  const shown = withinResultSize(found.slice(0, limit));
  const last = found.length > shown.length ? shown.at(-1) : undefined;
  call.trail.count({ returned: shown.length });
  return {
    entries: shown.map(({ entry }) => (seesAll ? entry : redact(caller, entry))),
    ...(last && { next_cursor: sealCursor(caller, 'audit', last.position) }),
  };
}

export function seesWholeLog(caller: Caller): boolean {
  return isController(caller) && !caller.onBehalfOf;
}

/**
 * What anyone but the controller is shown. An agent is a different reader for each human. A narrowed
 * grant sees only its own calls: that its principal made another would tell of other buckets.
 */
export function ownEntries({ principal, onBehalfOf, grant }: Caller): Omit<AuditFilter, 'limit'> {
  return {
    principal,
    onBehalfOf: onBehalfOf ?? null,
    ...(grant?.partitions && { grant: grant.id }),
  };
}

/** An entry may name a hundred objects. What does not fit comes with the next cursor. */
function withinResultSize(logged: readonly LoggedEntry[]): LoggedEntry[] {
  return itemsWithin(logged, MAX_RESULT_BYTES, ({ entry }) =>
    Buffer.byteLength(JSON.stringify(entry)),
  );
}

/** Categories of content need their read scope. The others say only what kind of call it was. */
function mayKnow(caller: Caller, category: string): boolean {
  return !/^(memory|profile|conn)\b/.test(category) || caller.scopes.has(`${category}:read`);
}

/** PCP §7.5. Object ids all go, since a page may have been hidden from the caller since. */
export function redact(caller: Caller, entry: AuditEntry): AuditEntry {
  const partitions = entry.partitions?.filter((name) => hasRight(caller, name, 'read'));
  const categories = entry.categories.filter((category) => mayKnow(caller, category));
  // A count of buckets, or one that takes in what was removed, would give that away.
  const isWhole =
    partitions?.length === entry.partitions?.length &&
    categories.length === entry.categories.length &&
    !categories.includes('partition');
  return withoutAbsent({
    ...entry,
    categories,
    counts: isWhole ? entry.counts : undefined,
    partitions: partitions?.length ? partitions : undefined,
    object_ids: undefined,
  });
}
