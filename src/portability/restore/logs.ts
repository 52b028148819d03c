import type { Call } from '../../access/operation.ts';
import type { AuditEntry } from '../../pcp/audit-entry.ts';
import { AUDIT_PATH, RECEIPTS_PATH } from '../../pcp/manifest.ts';
import { linesOf } from '../archive/documents.ts';
import type { Plan } from './plan.ts';
import type { Stage, Write } from './stage.ts';

/** Stages the access log, and gives the write that finishes it and adds the receipts. */
export async function stageLogs(call: Call, plan: Plan, stage: Stage): Promise<Write> {
  // The archive may be this very context's, from before it was emptied.
  const known = new Set<string>();
  for await (const lines of call.records.audit.lines()) {
    for (const line of lines) {
      known.add(idOf(line));
    }
  }
  let isOwnLog = false;
  for await (const line of linesAt(plan, AUDIT_PATH)) {
    const entry: AuditEntry = JSON.parse(line);
    if (known.has(entry.id)) {
      isOwnLog = true;
    } else {
      await stage.add(({ audit }) => audit.append(entry, { line, staging: stage.id }), line.length);
    }
  }

  const receipts: string[] = [];
  for await (const line of linesAt(plan, RECEIPTS_PATH)) {
    receipts.push(line);
  }
  return async ({ erasures, takeover }) => {
    if (!isOwnLog) {
      await takeover.relogEarlierEntries({ from: call.caller.principal, to: plan.steward });
    }
    const held = new Set((await erasures.receipts()).map(idOf));
    for (const line of receipts.filter((receipt) => !held.has(idOf(receipt)))) {
      await erasures.saveReceipt(idOf(line), line);
    }
  };
}

export async function* linesAt({ archive }: Plan, path?: string): AsyncGenerator<string> {
  const file = path && archive.file(path);
  for await (const line of file ? linesOf(file.plaintext()) : []) {
    yield line.toString().trim();
  }
}

function idOf(line: string): string {
  return JSON.parse(line).id;
}
