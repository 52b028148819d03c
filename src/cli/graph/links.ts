import { Argument, type Command } from 'commander';
import { linkPages, unlinkPages } from '../../graph/link-pages.ts';
import { linkTypeSchema } from '../../graph/link-types.ts';
import { graphOverview } from '../../graph/overview.ts';
import { MAX_DEPTH, traverse } from '../../graph/traverse.ts';
import { commandFor } from '../advice.ts';
import { commaList, type JsonOption, jsonOption, wholeNumber } from '../options.ts';
import { printListing, say } from '../output.ts';
import { atPage, pathMeant, printReceipt } from '../page-reference.ts';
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
      (reference: string, type: string, typed: string, options: JsonOption, command: Command) =>
        withSession(command, async (session) => {
          const target = await pathMeant(session, typed);
          const receipt = await atPage(session, reference, (page) =>
            session.run(linkPages, { ...page, type, target }),
          );
          await printReceipt(receipt, options, 'linked');
          if (type === 'supersedes') {
            const undo = commandFor(session, `edit ${target} --no-archived`);
            say(`The other is archived. To bring it back: ${undo}`);
          }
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
        typed: string,
        options: JsonOption & { type?: string },
        command: Command,
      ) =>
        withSession(command, async (session) => {
          const { type } = options;
          const target = await pathMeant(session, typed);
          const receipt = await atPage(session, reference, (page) =>
            session.run(unlinkPages, { ...page, type, target }),
          );
          await printReceipt(receipt, options, 'unlinked');
        }),
    );
}

function listLinks(
  reference: string | undefined,
  options: ListOptions,
  command: Command,
): Promise<void> {
  const { depth, types } = options;
  return withSession(command, async (session) => {
    const found = await (reference === undefined
      ? session.run(graphOverview)
      : atPage(session, reference, (page) => session.run(traverse, { ...page, depth, types })));
    await printListing(options, {
      json: found,
      heading: ['PAGE', 'LINK', 'TARGET'],
      rows: found.edges.map(({ source, type, target }) => [source, type, target]),
      whenEmpty: `No links. Write [[Title]] in a page, or use: ${commandFor(session, 'link')}`,
    });
    if ('truncated' in found ? found.truncated : found.total_edges > found.edges.length) {
      say('There are more links than are shown.');
    }
  });
}
