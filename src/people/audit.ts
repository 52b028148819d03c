import { z } from 'zod';
import { type Caller, hasRight, isController } from '../access/caller.ts';
import { defineOperation, withScopes } from '../access/operation.ts';
import { type AuditEntry, auditEntrySchema } from '../pcp/audit-entry.ts';
import { withoutAbsent } from '../pcp/json.ts';
import { MAX_RESULT_BYTES } from '../pcp/limits.ts';
import { cursorSchema, limitSchema, objectIdSchema, principalSchema } from '../pcp/names.ts';
import { utcSchema } from '../pcp/time.ts';
import { invalidInput } from '../pcp/validation.ts';
import type { LoggedEntry } from '../store/context/audit.ts';

const CURSOR_IDENTITY = 'audit-cursor';

export const listAudit = defineOperation({
  action: 'audit_list',
  input: z.object({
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
  }),
  output: z.object({ entries: z.array(auditEntrySchema), next_cursor: z.string().optional() }),
  admit: withScopes('audit:read'),
  categories: ['audit'],
  async run(call, { since, until, principal, grant, category, limit, cursor }) {
    const { caller } = call;
    const seesAll = isController(caller);
    // A filter must not find what the entries themselves would hide.
    const asksForHidden =
      (principal ?? caller.principal) !== caller.principal ||
      (category !== undefined && !mayKnow(caller, category));
    if (!seesAll && asksForHidden) {
      return { entries: [] };
    }

    const found = await call.records.audit.list({
      since: since === undefined ? undefined : Date.parse(since),
      until: until === undefined ? undefined : Date.parse(until),
      principal: seesAll ? principal : caller.principal,
      grant,
      category,
      before: cursor === undefined ? undefined : openCursor(caller, cursor),
      limit: limit + 1,
    });
    const shown = withinResultSize(found.slice(0, limit));
    const last = found.length > shown.length ? shown.at(-1) : undefined;
    call.trail.count({ returned: shown.length });
    return {
      entries: shown.map(({ entry }) => (seesAll ? entry : redact(caller, entry))),
      ...(last && { next_cursor: sealCursor(caller, last.position) }),
    };
  },
});

/** An entry may name a hundred objects. What does not fit comes with the next cursor. */
function withinResultSize(logged: readonly LoggedEntry[]): LoggedEntry[] {
  let bytes = 0;
  return logged.filter(({ entry }) => {
    bytes += Buffer.byteLength(JSON.stringify(entry));
    return bytes <= MAX_RESULT_BYTES;
  });
}

/** Categories of content need their read scope. The others say only what kind of call it was. */
function mayKnow(caller: Caller, category: string): boolean {
  return !/^(memory|profile|conn)\b/.test(category) || caller.scopes.has(`${category}:read`);
}

/** PCP §7.5. Object ids all go, since a page may have been hidden from the caller since. */
function redact(caller: Caller, entry: AuditEntry): AuditEntry {
  const partitions = entry.partitions?.filter((name) => hasRight(caller, name, 'read'));
  return withoutAbsent({
    ...entry,
    categories: entry.categories.filter((category) => mayKnow(caller, category)),
    partitions: partitions?.length ? partitions : undefined,
    object_ids: undefined,
  });
}

/** Sealed, and of one length, because a position counts the calls of every context on the host. */
function sealCursor(caller: Caller, position: number): string {
  const plain = Buffer.alloc(Float64Array.BYTES_PER_ELEMENT);
  plain.writeDoubleBE(position);
  return caller.keys.seal(CURSOR_IDENTITY, plain).toString('base64url');
}

function openCursor(caller: Caller, cursor: string): number {
  try {
    return caller.keys.open(CURSOR_IDENTITY, Buffer.from(cursor, 'base64url')).readDoubleBE();
  } catch {
    throw invalidInput([
      'cursor: must be a next_cursor of this listing; leave it out to start over',
    ]);
  }
}
