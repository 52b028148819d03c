import type { Command } from 'commander';
import { deleteClientPages } from '../../memory/bulk/delete-pages.ts';
import { deletePage, purgePage } from '../../memory/delete-page.ts';
import { UNDO_DAYS } from '../../pcp/limits.ts';
import { toUtc } from '../../pcp/time.ts';
import { commandFor } from '../advice.ts';
import { howToUndo, pageCount, runToEnd } from '../bulk.ts';
import { confirm } from '../confirm.ts';
import { UsageError } from '../failure.ts';
import { duration, type JsonOption, jsonOption } from '../options.ts';
import { printJson, say } from '../output.ts';
import { atAddress, atPage, printReceipt } from '../page-reference.ts';
import { type Session, withSession } from '../session.ts';

interface Options extends JsonOption {
  purge?: boolean;
  client?: string;
  principal?: string;
  since?: number;
}

export function addDeleteCommand(program: Command): void {
  program
    .command('delete [path-or-id]')
    .description(`delete a page, which can be undone for ${UNDO_DAYS} days`)
    .option('--purge', 'remove it and its history for good; a deleted page goes by its id')
    .option('--client <name>', 'instead, every page that this client created')
    .option('--since <time>', 'with --client: only in the last 12h, 7d or so', duration)
    .option('--principal <id>', 'with --client: whose client it is (default: yours)')
    .addOption(jsonOption())
    .action((reference: string | undefined, options: Options, command: Command) => {
      const { client, principal, since, purge } = options;
      if (reference !== undefined && (client ?? principal ?? since) === undefined) {
        return remove(reference, options, command);
      }
      if (reference !== undefined || client === undefined || purge) {
        throw new UsageError(
          'give either a page, or --client with any of --since and --principal.',
        );
      }
      return withSession(command, (session) => removeAll(session, client, options, command));
    });
}

async function remove(reference: string, options: Options, command: Command): Promise<void> {
  if (options.purge) {
    await confirm(command, `This removes ${reference} and its history for good.`);
  }
  await withSession(command, async (session) => {
    if (options.purge) {
      const purged = await atAddress(reference, (address) => session.run(purgePage, address));
      return printReceipt(purged, options);
    }
    const receipt = await atPage(
      session,
      reference,
      (address) => session.run(deletePage, address),
      (path) => confirm(command, `This deletes ${path}.`),
    );
    const undo = `To undo this within ${UNDO_DAYS} days: ${commandFor(session, `undelete ${receipt.id}`)}`;
    await printReceipt({ ...receipt, notes: [undo] }, options);
  });
}

async function removeAll(
  session: Session,
  client: string,
  { principal, since, json }: Options,
  command: Command,
): Promise<void> {
  const { clock } = session.host;
  const request = { client, principal, since: since && toUtc(clock() - since) };
  const { pages } = await runToEnd(session, deleteClientPages, { ...request, dry_run: true });
  if (pages === 0) {
    throw new UsageError(
      'that client created no such page that you may delete. Check its name, and its --principal, with: holdall grants --all',
    );
  }
  await confirm(
    command,
    `This deletes ${pageCount(pages)} that ${client} created, with any later edits.`,
  );

  const started = clock();
  const tally = await runToEnd(session, deleteClientPages, request);
  if (json) {
    await printJson(tally);
  }
  const skipped = tally.skipped > 0 ? ` You may not delete ${tally.skipped} more.` : '';
  // A client chooses its own name, so one that a shell might act on is not offered for pasting.
  const filter = /^[\w .-]+$/.test(client) ? `--client "${client}"` : '--client NAME';
  say(`Deleted ${pageCount(tally.pages)}.${skipped} ${howToUndo(session, started, filter)}`);
}
