import { posix } from 'node:path';
import type { Command } from 'commander';
import { movePagesUnder } from '../../memory/bulk/move-pages.ts';
import type { PageAddress } from '../../memory/locate.ts';
import { movePage } from '../../memory/move-page.ts';
import { readPage } from '../../memory/read-page.ts';
import { bucketName } from '../buckets/views.ts';
import { pageCount, runToEnd } from '../bulk.ts';
import { confirm } from '../confirm.ts';
import { UsageError } from '../failure.ts';
import { bucketOption, type JsonOption, jsonOption } from '../options.ts';
import { printJson, say } from '../output.ts';
import { atPage, printReceipt } from '../page-reference.ts';
import { type Session, withSession } from '../session.ts';

interface Options extends JsonOption {
  bucket?: string;
}

export function addMoveCommand(program: Command): void {
  program
    .command('move <path-or-id> [new-path]')
    .description('give a page another path or bucket; its id and history stay')
    .addOption(bucketOption('move it here; a path that ends in / moves every page under it'))
    .addOption(jsonOption())
    .action(move);
}

function move(
  reference: string,
  to: string | undefined,
  options: Options,
  command: Command,
): Promise<void> {
  const { bucket } = options;
  const isPrefix = reference.endsWith('/');
  if (isPrefix && (to !== undefined || bucket === undefined)) {
    throw new UsageError('the pages under a prefix keep their paths. Give only --bucket.');
  }
  if (to === undefined && bucket === undefined) {
    throw new UsageError('say where to: give a new path, --bucket, or both.');
  }
  return withSession(command, async (session) => {
    const partition = await bucketName(session, bucket);
    if (isPrefix) {
      return moveAll(session, reference, { ...options, bucket: partition }, command);
    }
    async function moveOne(address: PageAddress) {
      const name = to?.endsWith('/') && posix.basename((await session.run(readPage, address)).path);
      return session.run(movePage, { ...address, to: name ? to + name : to, partition });
    }
    const receipt = await atPage(session, reference, moveOne, (path) =>
      confirm(command, `This moves ${path}.`),
    );
    await printReceipt(receipt, options);
  });
}

async function moveAll(
  session: Session,
  prefix: string,
  { bucket, json }: Options,
  command: Command,
): Promise<void> {
  const request = { prefix, partition: bucket };
  const { pages } = await runToEnd(session, movePagesUnder, { ...request, dry_run: true });
  if (pages > 0) {
    await confirm(command, `This moves ${pageCount(pages)} to ${bucket}, for all who can read it.`);
  }
  const moved = await runToEnd(session, movePagesUnder, request);
  if (json) {
    await printJson(moved);
  }
  const skipped = moved.skipped > 0 ? ` You may not move ${moved.skipped} more.` : '';
  say(`Moved ${pageCount(moved.pages)} to ${bucket}.${skipped}`);
}
