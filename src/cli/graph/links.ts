import { Argument, type Command } from 'commander';
import { linkPages, unlinkPages } from '../../graph/link-pages.ts';
import { linkTypeSchema } from '../../graph/link-types.ts';
import { graphOverview } from '../../graph/overview.ts';
import { MAX_DEPTH, traverse } from '../../graph/traverse.ts';
import { commaList, type JsonOption, jsonOption, wholeNumber } from '../options.ts';
import { printListing, say } from '../output.ts';
import { atPage, printReceipt } from '../page-reference.ts';
import { withSession } from '../session.ts';

interface ListOptions extends JsonOption {
  depth: number;
  types?: string[];
}

export function addLinkCommands(program: Command): void {
  program
    .command('links [path-or-id]')
    .description('list the links to and from a page, or among the best-connected pages')
    .option('--depth <count>', 'how many links away from the page', wholeNumber(1, MAX_DEPTH), 1)
    .option('--types <types>', 'follow only these from the page, separated by commas', commaList)
    .addOption(jsonOption())
    .action(listLinks);

  program
    .command('link')
    .description('link a page to another; one that is superseded is archived')
    .argument('<path-or-id>')
    .addArgument(new Argument('<type>').choices(linkTypeSchema.options))
    .argument('<target-path>')
    .addOption(jsonOption())
    .action(
      (reference: string, type: string, target: string, options: JsonOption, command: Command) =>
        withSession(command, async ({ run }) => {
          const receipt = await atPage(reference, (page) =>
            run(linkPages, { ...page, type, target }),
          );
          await printReceipt(receipt, options);
        }),
    );

  program
    .command('unlink <path-or-id> <target-path>')
    .description("remove a page's typed links to another")
    .option('--type <type>', 'only this one')
    .addOption(jsonOption())
    .action(
      (
        reference: string,
        target: string,
        options: JsonOption & { type?: string },
        command: Command,
      ) =>
        withSession(command, async ({ run }) => {
          const { type } = options;
          const receipt = await atPage(reference, (page) =>
            run(unlinkPages, { ...page, type, target }),
          );
          await printReceipt(receipt, options);
        }),
    );
}

function listLinks(
  reference: string | undefined,
  options: ListOptions,
  command: Command,
): Promise<void> {
  const { depth, types } = options;
  return withSession(command, async ({ run }) => {
    const found = await (reference === undefined
      ? run(graphOverview)
      : atPage(reference, (page) => run(traverse, { ...page, depth, types })));
    await printListing(options, {
      json: found,
      heading: ['PAGE', 'LINK', 'TARGET'],
      rows: found.edges.map(({ source, type, target }) => [source, type, target]),
      whenEmpty: 'No links. Write [[Title]] in a page, or use `holdall link`.',
    });
    if ('truncated' in found ? found.truncated : found.total_edges > found.edges.length) {
      say('There are more links than are shown.');
    }
  });
}
