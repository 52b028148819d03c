import type { Command } from 'commander';
import { hasUserKeys } from '../../access/custody.ts';
import { checkIntegrity, type DamageFinding } from '../../integrity/check.ts';
import { repairDamage } from '../../integrity/repair.ts';
import type { Context } from '../../store/host/contexts.ts';
import { confirm } from '../confirm.ts';
import { say } from '../output.ts';
import { progressLine } from '../progress-line.ts';
import { canUnlock, type Session } from '../session.ts';
import { type Finding, failed, noted, passed } from './finding.ts';
import { damagedKeys, hasSoundKeys } from './store-checks.ts';

const MAX_NAMED = 10;

const NOT_OPENED = {
  "somebody else's": 'Its controller can check it: GET /api/contexts/HANDLE/integrity',
  suspended: 'Resume it first.',
  locked: 'Run this with --context HANDLE, in a terminal or with HOLDALL_PASSPHRASE.',
};

type Reason = keyof typeof NOT_OPENED;

export interface RowReport {
  checks: Finding[];
  damage: (DamageFinding & { context: string })[];
  not_opened: { context: string; reason: Reason }[];
}

/** Opens every row of each context that is the operator's to read. */
export async function checkRows(session: Session): Promise<RowReport> {
  const report: RowReport = { checks: [], damage: [], not_opened: [] };
  for (const { context, isSuspended } of await session.host.store.host.contexts.withSuspended()) {
    const { handle } = context;
    const reason = isSuspended ? 'suspended' : await obstacleTo(session, context);
    if (!(await hasSoundKeys(session.host, context))) {
      report.checks.push(damagedKeys(context));
    } else if (reason) {
      report.not_opened.push({ context: handle, reason });
    } else {
      const { run } = context.id === session.context.id ? session : await session.at(handle);
      const { checked, damaged, findings } = await run(
        checkIntegrity,
        {},
        { progress: progressLine() },
      );
      report.checks.push(verdictOn(handle, checked, damaged, findings));
      report.damage.push(...findings.map((finding) => ({ context: handle, ...finding })));
    }
  }
  for (const [reason, advice] of Object.entries(NOT_OPENED)) {
    const handles = report.not_opened
      .filter((each) => each.reason === reason)
      .map((each) => each.context);
    if (handles.length > 0) {
      report.checks.push(noted('rows not opened', `${reason}: ${some(handles)}`, advice));
    }
  }
  return report;
}

async function obstacleTo(session: Session, context: Context): Promise<Reason | undefined> {
  if ((await session.host.gate.operatorIn(context)) === undefined) {
    return "somebody else's";
  }
  // One passphrase is asked for, that of the context that the command was given.
  const opens = context.id === session.context.id ? canUnlock(context) : !hasUserKeys(context);
  return opens ? undefined : 'locked';
}

function verdictOn(
  handle: string,
  checked: number,
  damaged: number,
  findings: readonly DamageFinding[],
): Finding {
  const check = `rows of ${handle}`;
  if (damaged === 0) {
    return passed(check, `${checked} are sound`);
  }
  const detail = `${damaged} of ${checked} are damaged: ${some(findings.map(nameOf))}`;
  if (findings.every(({ table }) => table.startsWith('index_'))) {
    return noted(check, detail, 'The search index rebuilds these by itself.');
  }
  return failed(
    check,
    detail,
    findings.some(({ table }) => table === 'providers')
      ? `Set the provider's secret again: holdall context provider set ISSUER --context ${handle}`
      : `The rest is still served. Go back to a backup, or run: holdall doctor --repair --context ${handle}`,
  );
}

function nameOf({ table, id, fault }: DamageFinding): string {
  return [table, id, `(${fault})`].filter(Boolean).join(' ');
}

function some(names: readonly string[]): string {
  const more = names.length > MAX_NAMED ? ', and more that --json lists' : '';
  return names.slice(0, MAX_NAMED).join(', ') + more;
}

export async function repairRows({ run, context }: Session, command: Command): Promise<void> {
  const oversight = { progress: progressLine() };
  const { damaged } = await run(checkIntegrity, {}, oversight);
  if (damaged === 0) {
    return;
  }
  await confirm(
    command,
    `${context.handle} has damaged rows (${damaged}). A page that does not open goes back to its ` +
      'last sound version; what has none is removed for good.',
  );
  for (const repair of (await run(repairDamage, {}, oversight)).repairs) {
    say(`${nameOf(repair)}: ${repair.outcome}`);
  }
}
