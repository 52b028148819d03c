import type { Command } from 'commander';
import { type ClientProgress, listClientProgress } from '../../people/client-progress.ts';
import { inContext } from '../advice.ts';
import { UsageError } from '../failure.ts';
import { type JsonOption, jsonOption, wholeNumber } from '../options.ts';
import { localTime, print, printJson, type Row, table } from '../output.ts';
import { canUnlock, type Session, withSession } from '../session.ts';
import { checkAddresses } from './addresses.ts';
import { adviceForClient, STEP_NAMES } from './client-steps.ts';
import type { Finding } from './finding.ts';
import { checkKeys, NOT_UNLOCKED } from './key-checks.ts';
import { checkMemory } from './memory-checks.ts';
import { checkRows, type RowReport, repairRows } from './row-checks.ts';
import { checkDatabase, checkReferences, hasSoundKeys } from './store-checks.ts';

interface Options extends JsonOption {
  port?: number;
  repair?: boolean;
}

type AdvisedClient = ClientProgress & { advice?: string };

export function addDoctorCommand(program: Command): void {
  program
    .command('doctor')
    .description(
      'check the stored data, a write, a search and the server, and how far each client got',
    )
    .option(
      '--port <number>',
      'where the server listens (default: its last)',
      wholeNumber(1, 65_535),
    )
    .option('--repair', "first mend this context's damaged rows, and remove those beyond it")
    .addOption(jsonOption())
    .action((options: Options, command: Command) =>
      withSession(command, (session) => examine(session, options, command)),
    );
}

async function examine(session: Session, options: Options, command: Command): Promise<void> {
  const { host, context } = session;
  const database = await checkDatabase(host);
  // Every further check writes, if only to the access log, and could do more harm.
  if (database.status === 'failed') {
    return report(options, { checks: [database], damage: [], not_opened: [] });
  }
  if (options.repair) {
    await repairRows(session, command);
  }
  const rows = await checkRows(session);
  const stored = [database, await checkReferences(host), ...rows.checks];
  if (!(await hasSoundKeys(host, context))) {
    return report(options, { ...rows, checks: stored });
  }

  const checks = [
    ...stored,
    await checkKeys(session),
    ...(canUnlock(session.context) ? await checkMemory(session) : [NOT_UNLOCKED]),
    ...(await checkAddresses(session, options.port)),
  ].map((finding) => ({
    ...finding,
    detail: inContext(session, finding.detail),
    advice: finding.advice && inContext(session, finding.advice),
  }));
  const clients = (await session.run(listClientProgress)).clients.map((client) => ({
    ...client,
    advice: adviceForClient(client, host.settings),
  }));
  await report(options, { ...rows, checks }, clients);
}

async function report(
  options: Options,
  found: RowReport,
  clients?: AdvisedClient[],
): Promise<void> {
  const { checks } = found;
  const failures = checks.filter(({ status }) => status === 'failed');

  await (options.json
    ? printJson({ ok: failures.length === 0, ...found, clients: clients ?? [] })
    : print(table(checks.flatMap(linesOf)) + (clients ? `\n\n${clientTable(clients)}` : '')));
  if (failures.length > 0) {
    const names = failures.map(({ check }) => check).join(', ');
    throw new UsageError(`these checks failed: ${names}. Each has its advice in the report.`);
  }
}

function linesOf({ status, check, detail, advice }: Finding): Row[] {
  const row = [status === 'failed' ? 'FAILED' : status, check, detail];
  return advice ? [row, ['', '', advice]] : [row];
}

function clientTable(clients: AdvisedClient[]): string {
  if (clients.length === 0) {
    return 'No client is connected yet. See: holdall connect --help';
  }
  const rows = clients.flatMap(({ client, kind, step, last_used, advice }): Row[] => {
    const lastUse = last_used ? `, last on ${localTime(last_used)}` : '';
    const row = [client.name, kind, STEP_NAMES[step] + lastUse];
    return advice ? [row, ['', '', advice]] : [row];
  });
  return table([['CLIENT', 'KIND', 'REACHED'], ...rows]);
}
