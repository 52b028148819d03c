import { type Command, Option } from 'commander';
import { listDeletedPages, MOST_DELETED } from '../../memory/delete-page.ts';
import { listMemory } from '../../search/list-pages.ts';
import { commandFor } from '../advice.ts';
import { existingBucketName } from '../buckets/views.ts';
import {
  asOfOption,
  bucketOption,
  commaList,
  type JsonOption,
  jsonOption,
  wholeNumber,
} from '../options.ts';
import { localTime, printListing, say } from '../output.ts';
import { collect } from '../paging.ts';
import { type Session, withSession } from '../session.ts';

interface Options extends JsonOption {
  prefix?: string;
  limit?: number;
  tags?: string[];
  bucket?: string;
  recent?: boolean;
  all?: boolean;
  asOf?: string;
  deleted?: boolean;
}

export function addListCommand(program: Command): void {
  const deleted = new Option('--deleted', 'the deleted pages that can still be brought back');
  program
    .command('list [prefix]')
    .description('list the pages, or those whose path starts with a prefix')
    .option('--limit <count>', 'how many pages (default: all)', wholeNumber(1))
    .option('--tags <tags>', 'only pages with these tags, separated by commas', commaList)
    .addOption(bucketOption('only pages in this bucket'))
    .option('--recent', 'the most recently changed first')
    .option('--all', 'include archived pages')
    .addOption(deleted.conflicts('tags'))
    .addOption(asOfOption().conflicts('deleted'))
    .addOption(jsonOption())
    .action((prefix: string | undefined, options: Options, command: Command) =>
      withSession(command, async (session) => {
        const bucket = await existingBucketName(session, options.bucket);
        await (options.deleted ? listDeleted : listCurrent)(session, {
          ...options,
          prefix,
          bucket,
        });
      }),
    );
}

async function listCurrent(session: Session, options: Options): Promise<void> {
  const {
    prefix,
    bucket: partition,
    tags,
    recent,
    all,
    limit = Number.POSITIVE_INFINITY,
  } = options;
  const order = recent ? 'recent' : 'path';
  const filter = { prefix, partition, tags, include_archived: all, order, as_of: options.asOf };
  const { items: pages, hasMore } = await collect(limit, async (position) => {
    const found = await session.run(listMemory, { ...filter, ...position });
    return { items: found.pages, cursor: found.next_cursor };
  });
  const advice = prefix
    ? 'Capitals count in a prefix.'
    : `Save one with: ${commandFor(session, 'add TEXT')}`;
  await printListing(options, {
    json: { pages },
    heading: ['PATH', 'UPDATED', 'TITLE'],
    rows: pages.map((page) => [page.path, localTime(page.updated), page.title]),
    whenEmpty: `There are no such pages. ${advice}`,
  });
  if (hasMore) {
    say('There are more. Raise --limit to see them.');
  }
}

async function listDeleted({ run }: Session, options: Options): Promise<void> {
  const { prefix = '', bucket, limit } = options;
  const { pages: inBin } = await run(listDeletedPages, { limit: MOST_DELETED });
  const pages = inBin
    .filter((page) => page.path.startsWith(prefix) && page.partition === (bucket ?? page.partition))
    .slice(0, limit);
  await printListing(options, {
    json: { pages },
    heading: ['ID', 'PATH', 'DELETED', 'TITLE'],
    rows: pages.map((page) => [page.id, page.path, localTime(page.deleted), page.title]),
    whenEmpty: 'There are no such deleted pages.',
  });
  if (inBin.length === MOST_DELETED) {
    say(`Only the latest ${MOST_DELETED} deletions were looked at.`);
  }
}
