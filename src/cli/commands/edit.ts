import type { Command } from 'commander';
import { readPage } from '../../memory/read-page.ts';
import { writePage } from '../../memory/write-page.ts';
import { withoutAbsent } from '../../pcp/json.ts';
import { confirm } from '../confirm.ts';
import { UsageError } from '../failure.ts';
import { commaList, type JsonOption, jsonOption } from '../options.ts';
import { atPage, printReceipt } from '../page-reference.ts';
import { withSession } from '../session.ts';

interface Options extends JsonOption {
  title?: string;
  tags?: string[];
  sensitive?: boolean;
  archived?: boolean;
}

export function addEditCommand(program: Command): void {
  program
    .command('edit <path-or-id>')
    .description("change a page's title or tags, or mark it sensitive or archived")
    .option('--title <title>', 'its new title')
    .option('--tags <tags>', 'all its tags, separated by commas', commaList)
    .option('--sensitive', 'hide it from clients that lack memory.sensitive:read')
    .option('--no-sensitive', 'show it to them')
    .option('--archived', 'leave it out of searches and lists')
    .option('--no-archived', 'bring it back')
    .addOption(jsonOption())
    .action(edit);
}

async function edit(reference: string, options: Options, command: Command): Promise<void> {
  const frontmatter = withoutAbsent({
    title: options.title,
    tags: options.tags,
    sensitivity: either(options.sensitive, 'sensitive', 'normal'),
    lifecycle: either(options.archived, 'archived', 'active'),
  });
  if (Object.keys(frontmatter).length === 0) {
    throw new UsageError(
      'say what to change; --help lists it. To change the text, use add with --replace or --append.',
    );
  }
  await withSession(command, async (session) => {
    const page = await atPage(
      session,
      reference,
      (address) => session.run(readPage, address),
      (path) => confirm(command, `This changes ${path}.`),
    );
    const receipt = await session.run(writePage, {
      path: page.path,
      mode: 'append',
      body: '',
      frontmatter,
      expected_updated: page.frontmatter.updated,
    });
    await printReceipt(receipt, options);
  });
}

function either(flag: boolean | undefined, on: string, off: string): string | undefined {
  if (flag === undefined) {
    return undefined;
  }
  return flag ? on : off;
}
