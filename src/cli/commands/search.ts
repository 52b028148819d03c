import type { Command } from 'commander';
import { type SearchResult, searchMemory } from '../../search/find-pages.ts';
import { requireBucket } from '../buckets/views.ts';
import { excerptOf } from '../excerpt.ts';
import {
  asOfOption,
  bucketOption,
  commaList,
  type JsonOption,
  jsonOption,
  wholeNumber,
} from '../options.ts';
import { oneLine, print, printJson, say } from '../output.ts';
import { withSession } from '../session.ts';

interface Options extends JsonOption {
  limit: number;
  tags?: string[];
  bucket?: string;
  all?: boolean;
  asOf?: string;
}

export function addSearchCommand(program: Command): void {
  program
    .command('search <words...>')
    .description('find pages by keyword and by meaning, best first')
    .option('--limit <count>', 'how many pages', wholeNumber(1, 100), 10)
    .option('--tags <tags>', 'only pages with these tags, separated by commas', commaList)
    .addOption(bucketOption('only pages in this bucket'))
    .option('--all', 'include stale and archived pages')
    .addOption(asOfOption())
    .addOption(jsonOption())
    .action(search);
}

function search(words: string[], options: Options, command: Command): Promise<void> {
  const { limit, tags, bucket, all } = options;
  const request = {
    query: words.join(' '),
    limit,
    tags,
    include_stale: all,
    include_archived: all,
    as_of: options.asOf,
  };
  return withSession(command, async (session) => {
    const partitions =
      bucket === undefined ? undefined : [(await requireBucket(session, bucket)).name];
    const found = await session.run(searchMemory, { ...request, partitions });
    if (options.json) {
      return printJson(found);
    }
    if (found.results.length > 0) {
      await print(found.results.map(describe).join('\n\n'));
    } else {
      say('No page matches.');
    }
    found.notes.forEach(say);
  });
}

function describe({ path, title, snippet }: SearchResult): string {
  const [heading, excerpt] = [`${path}  ${oneLine(title)}`, excerptOf(snippet)];
  return excerpt === '' || excerpt === excerptOf(title) ? heading : `${heading}\n    ${excerpt}`;
}
