import { type Command, InvalidArgumentError } from 'commander';
import { undeletePages } from '../../memory/bulk/delete-pages.ts';
import { listDeletedPages, MOST_DELETED } from '../../memory/delete-page.ts';
import type { PageAddress } from '../../memory/locate.ts';
import { restorePage } from '../../memory/restore-page.ts';
import { PcpError } from '../../pcp/errors.ts';
import { commandFor } from '../advice.ts';
import { bucketName } from '../buckets/views.ts';
import { pageCount, runToEnd } from '../bulk.ts';
import { UsageError } from '../failure.ts';
import { bucketOption, type JsonOption, jsonOption } from '../options.ts';
import { printJson, say } from '../output.ts';
import { atAddress, printReceipt } from '../page-reference.ts';
import { type Session, withSession } from '../session.ts';

interface Period {
  deleted_from: string;
  deleted_until: string;
}

interface Options extends JsonOption {
  to?: string;
  during?: Period;
  client?: string;
  bucket?: string;
}

export function addUndeleteCommand(program: Command): void {
  program
    .command('undelete [path-or-id]')
    .description('bring back a deleted page; `list --deleted` shows them')
    .option('--to <path>', 'a new path, if its own has been taken')
    .option('--during <from/until>', 'instead, all that were deleted between two UTC times', period)
    .option('--client <name>', 'with --during: only those that this client created')
    .addOption(bucketOption('with --during: only those in this bucket'))
    .addOption(jsonOption())
    .action(undelete);
}

function period(text: string): Period {
  const [deleted_from, deleted_until, ...rest] = text.split('/');
  if (!deleted_from || !deleted_until || rest.length > 0) {
    throw new InvalidArgumentError('Give two times: 2026-03-01T09:00:00Z/2026-03-01T10:00:00Z.');
  }
  return { deleted_from, deleted_until };
}

function undelete(
  reference: string | undefined,
  options: Options,
  command: Command,
): Promise<void> {
  const { to, during, client, bucket } = options;
  if (during ? reference || to : !reference || client || bucket) {
    throw new UsageError('give either a page, or --during with any of --client and --bucket.');
  }
  return withSession(command, async (session) =>
    reference
      ? printReceipt(
          await atAddress(reference, (address) => undeleteOne(session, address, to)),
          options,
        )
      : undeleteAll(session, options),
  );
}

/** Several pages may have been deleted at one path. The last of them comes back. */
async function undeleteOne({ run }: Session, { id, path }: PageAddress, to?: string) {
  if (id !== undefined) {
    return run(restorePage, { id, to });
  }
  const { pages } = await run(listDeletedPages, { limit: MOST_DELETED });
  const last = pages.find((page) => page.path === path);
  if (!last) {
    throw new PcpError(
      'not_found',
      'no deleted page has that path or id. See: holdall list --deleted',
    );
  }
  return run(restorePage, { id: last.id, to });
}

async function undeleteAll(session: Session, options: Options): Promise<void> {
  const { during, client } = options;
  const partition = await bucketName(session, options.bucket);
  const tally = await runToEnd(session, undeletePages, { ...during, client, partition });
  if (options.json) {
    await printJson(tally);
  }
  say(`Brought back ${pageCount(tally.pages)}.`);
  if (tally.skipped > 0) {
    say(
      `Still deleted, as the path is taken or you may not write there: ${pageCount(tally.skipped)}. ` +
        `See: ${commandFor(session, 'list --deleted')}`,
    );
  }
}
