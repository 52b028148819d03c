import { type Command, Option } from 'commander';
import { archiveFaded, listFaded, setAutoArchive } from '../../graph/retention/faded.ts';
import { listPairs } from '../../graph/similarity/tidy.ts';
import { DEFAULT_PARTITION } from '../../pcp/names.ts';
import { commandFor } from '../advice.ts';
import { existingBucketName } from '../buckets/views.ts';
import { pageCount } from '../bulk.ts';
import { confirm } from '../confirm.ts';
import { bucketOption, type JsonOption, jsonOption, wholeNumber } from '../options.ts';
import { printJson, printListing, say } from '../output.ts';
import { type Session, withSession } from '../session.ts';

interface Options extends JsonOption {
  bucket?: string;
  limit: number;
  archive?: boolean;
  auto?: 'on' | 'off';
}

function inBucket(work: (session: Session, options: Options, command: Command) => Promise<void>) {
  return (options: Options, command: Command) =>
    withSession(command, async (session) => {
      const bucket = await existingBucketName(session, options.bucket);
      await work(session, { ...options, bucket }, command);
    });
}

export function addTidyingCommands(program: Command): void {
  program
    .command('tidy')
    .description('list pairs of similar or conflicting pages; nothing is merged')
    .addOption(bucketOption('only pages in this bucket'))
    .option('--limit <count>', 'stop once this many are found', wholeNumber(1), 50)
    .addOption(jsonOption())
    .action(inBucket(tidy));

  program
    .command('faded')
    .description('list the pages that are unlinked, unpinned and long unused')
    .addOption(bucketOption('only this bucket; for --archive and --auto, `default` if none'))
    .option('--limit <count>', 'how many to list', wholeNumber(1, 500), 50)
    .option('--archive', 'archive them now')
    .addOption(
      new Option('--auto <state>', 'archive them every hour')
        .choices(['on', 'off'])
        .conflicts('archive'),
    )
    .addOption(jsonOption())
    .action(inBucket(faded));
}

async function tidy(session: Session, options: Options): Promise<void> {
  const pairs = [];
  let cursor: string | undefined;
  do {
    const found = await session.run(listPairs, { partition: options.bucket, cursor });
    pairs.push(...found.pairs);
    cursor = found.next_cursor;
  } while (cursor && pairs.length < options.limit);
  await printListing(options, {
    json: { pairs },
    heading: ['NEWER', 'OLDER', 'WHY'],
    rows: pairs.map(({ newer, older, reason, may_conflict }) => [
      newer.path,
      older.path,
      may_conflict ? 'may conflict' : reason.replace('_', ' '),
    ]),
    whenEmpty: 'No pages look alike.',
  });
  if (pairs.length > 0) {
    say(`To make one page of a pair: ${commandFor(session, 'merge NEWER OLDER')}`);
    say(`To keep only one: ${commandFor(session, 'link NEWER supersedes OLDER')}`);
    say(`To keep both: ${commandFor(session, 'link NEWER related OLDER')}`);
  }
}

async function faded(session: Session, options: Options, command: Command): Promise<void> {
  const { bucket, limit, auto } = options;
  const name = bucket ?? DEFAULT_PARTITION;
  if (auto) {
    await session.run(setAutoArchive, { name, enabled: auto === 'on' });
    return say(
      `Faded pages in ${name} are ${auto === 'on' ? 'archived every hour' : 'left alone'}.`,
    );
  }
  if (options.archive) {
    const { total } = await session.run(listFaded, { partition: name, limit: 1 });
    if (total > 0) {
      await confirm(command, `This archives ${pageCount(total)} in ${name}. Nothing is deleted.`);
    }
    const result = await session.run(archiveFaded, { partition: name });
    return options.json ? printJson(result) : say(`Archived ${pageCount(result.archived)}.`);
  }
  const listed = await session.run(listFaded, { partition: bucket, limit });
  await printListing(options, {
    json: listed,
    heading: ['PATH', 'BUCKET', 'SCORE', 'TITLE'],
    rows: listed.pages.map(({ path, partition, retention, title }) => [
      path,
      partition,
      retention.score,
      title,
    ]),
    whenEmpty: 'No page has faded.',
  });
  if (listed.total > listed.pages.length) {
    say(`${pageCount(listed.total)} have faded in all.`);
  }
}
