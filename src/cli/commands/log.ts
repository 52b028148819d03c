import { type Command, Option } from 'commander';
import type { AuditEntry } from '../../pcp/audit-entry.ts';
import { dateOrTimeSchema, startOf, toUtc } from '../../pcp/time.ts';
import { listAudit, listClientAudit } from '../../people/audit.ts';
import { grantsEverOf } from '../grant-views.ts';
import { duration, type JsonOption, jsonOption, wholeNumber } from '../options.ts';
import { localTime, printListing, type Row, say } from '../output.ts';
import { collect } from '../paging.ts';
import { type Session, withSession } from '../session.ts';

interface Options extends JsonOption {
  limit: number;
  since?: string;
  assistants?: boolean;
  client?: string;
  grant?: string;
  category?: string;
}

export function addLogCommand(program: Command): void {
  program
    .command('log')
    .description('show who read or changed what, newest first')
    .option('--limit <count>', 'how many entries', wholeNumber(1), 50)
    .option('--since <time>', 'how far back, such as 12h or 30d, or a date', instantOrAgo)
    .option('--assistants', 'only the calls of assistants and tokens')
    .addOption(
      new Option(
        '--client <name>',
        "only this assistant's calls, even if it is disconnected",
      ).conflicts('grant'),
    )
    .option('--grant <id>', "only this grant's calls")
    .option('--category <name>', 'such as memory.sensitive or profile.health')
    .addOption(jsonOption())
    .action((options: Options, command: Command) =>
      withSession(command, async (session) => {
        const entries = await entriesFor(session, options);
        const isShared = session.context.kind !== 'personal';
        await printListing(options, {
          json: { entries },
          heading: ['WHEN', 'WHO', 'ACTION', 'RESULT', 'TOUCHED'],
          rows: entries.map((entry) => describe(entry, isShared)),
          whenEmpty: 'The log has no such entries.',
        });
        const own = entries.filter(({ client, grant }) => client === 'web' && !grant);
        if (!options.json && own.length > entries.length / 2) {
          say(
            'Most of these come from the dashboard. To see what assistants did, add --assistants.',
          );
        }
      }),
    );
}

async function entriesFor(session: Session, options: Options): Promise<AuditEntry[]> {
  const { client, category, since, limit } = options;
  const grants =
    client === undefined
      ? [options.grant]
      : (await grantsEverOf(session, client)).map(({ id }) => id);
  const list = options.assistants ? listClientAudit : listAudit;
  const lists: AuditEntry[][] = [];
  for (const grant of grants) {
    const { items } = await collect(limit, async (position) => {
      const found = await session.run(list, { since, grant, category, ...position });
      return { items: found.entries, cursor: found.next_cursor };
    });
    lists.push(items);
  }
  const entries = lists.flat();
  return lists.length > 1
    ? entries.sort((a, b) => Date.parse(b.at) - Date.parse(a.at)).slice(0, limit)
    : entries;
}

function instantOrAgo(text: string): string {
  const isInstant = dateOrTimeSchema.safeParse(text).success;
  return toUtc(isInstant ? startOf(text) : Date.now() - duration(text));
}

function describe(entry: AuditEntry, isShared: boolean): Row {
  const counts = Object.entries(entry.counts ?? {}).map(([name, count]) => `${count} ${name}`);
  // A client chooses its own name, so the channel tells it from the owner's own commands.
  const who = `${entry.client ?? entry.principal ?? 'unknown'} (${entry.channel})`;
  const member = [entry.principal, entry.on_behalf_of].filter(Boolean).join(' for ');
  return [
    localTime(entry.at),
    isShared && entry.client && entry.principal ? `${member}: ${who}` : who,
    entry.action,
    [entry.outcome, ...counts].join(', '),
    entry.categories.join(', '),
  ];
}
