import type { AuditEntry } from '../../pcp/audit-entry.ts';
import type { ErasureReceipt } from '../../pcp/erasure-receipt.ts';
import { AUDIT_PATH, type Manifest, RECEIPTS_PATH } from '../../pcp/manifest.ts';
import { ownEntries, redact, seesWholeLog } from '../../people/audit.ts';
import { type Draft, type Entry, jsonLines } from './draft.ts';
import { restoredFacts } from './kept.ts';

/** The access log, and in a full archive the erasure receipts. */
export async function* logEntries(draft: Draft): AsyncGenerator<Entry> {
  draft.parts.audit = await surveyAudit(draft);
  yield {
    path: AUDIT_PATH,
    async *content() {
      for await (const lines of auditLines(draft)) {
        yield jsonLines(lines);
      }
    },
  };

  const receipts = draft.isFull ? await draft.records.erasures.receipts() : [];
  if (receipts.length > 0) {
    draft.call.trail.category('erasure');
    for (const line of receipts) {
      draft.name((JSON.parse(line) as ErasureReceipt).requested_by);
    }
    draft.parts.erasures = { path: RECEIPTS_PATH, receipts: receipts.length };
    yield { path: RECEIPTS_PATH, content: jsonLines(receipts) };
  }
}

function includesLog({ call, request }: Draft): boolean {
  return request.includeAudit && call.caller.scopes.has('audit:read');
}

/** What `audit_list` would give this caller. */
async function* auditLines(draft: Draft): AsyncGenerator<string[]> {
  const { call, records } = draft;
  const { caller } = call;
  if (!includesLog(draft)) {
    return;
  }
  call.trail.category('audit');
  if (seesWholeLog(caller)) {
    yield* records.audit.lines();
    return;
  }
  for await (const lines of records.audit.lines(ownEntries(caller))) {
    yield lines.map((line) => JSON.stringify(redact(caller, JSON.parse(line))));
  }
}

async function surveyAudit(draft: Draft): Promise<Manifest['audit']> {
  const truncated =
    restoredFacts(draft).isLogTruncated ||
    (includesLog(draft) && (await draft.records.audit.hasDroppedAny()));
  const audit: Manifest['audit'] = { path: AUDIT_PATH, entries: 0, truncated };
  for await (const lines of auditLines(draft)) {
    for (const line of lines) {
      const { principal, on_behalf_of, at }: AuditEntry = JSON.parse(line);
      draft.name(principal, on_behalf_of);
      audit.entries += 1;
      audit.from = audit.from && Date.parse(audit.from) <= Date.parse(at) ? audit.from : at;
      audit.to = audit.to && Date.parse(audit.to) >= Date.parse(at) ? audit.to : at;
    }
  }
  return audit;
}
