import { type Command, Option } from 'commander';
import { decideTools, refreshTools } from '../../connections/approvals.ts';
import { showConnection } from '../../connections/list.ts';
import type { ConnectionView, ToolView } from '../../connections/views.ts';
import { type Access, accessSchema } from '../../pcp/connections.ts';
import { commandFor } from '../advice.ts';
import { confirm } from '../confirm.ts';
import { UsageError } from '../failure.ts';
import { type JsonOption, jsonOption } from '../options.ts';
import { printListing, say } from '../output.ts';
import { type Session, withSession } from '../session.ts';
import { describeTool, isWaiting, nextStep } from './views.ts';

export function addToolCommands(connection: Command): void {
  connection
    .command('tools <id>')
    .description('ask its server for its tools, and list them')
    .option('--stored', 'list them as they were last seen, without asking')
    .addOption(jsonOption())
    .action((id: string, options: JsonOption & { stored?: boolean }, command: Command) =>
      withSession(command, async (session) => {
        const view = await session.run(options.stored ? showConnection : refreshTools, { id });
        await printListing(options, {
          json: view,
          heading: ['TOOL', 'STATE', 'COUNTS AS', 'TITLE'],
          rows: view.tools.map(({ name, state, access, title }) => [name, state, access, title]),
          whenEmpty: 'No tools are known.',
        });
        if (view.sign_in === 'needed' || view.tools.some(isWaiting)) {
          say(nextStep(session, view));
        }
      }),
    );

  connection
    .command('approve <id> [tools...]')
    .description('show tools and turn them on: those named, or all that are new or changed')
    .addOption(
      new Option('--as <access>', "what they count as, instead of the server's hint").choices(
        accessSchema.options,
      ),
    )
    .action((id: string, names: string[], options: { as?: Access }, command: Command) =>
      withSession(command, async (session) => {
        const view = await session.run(showConnection, { id });
        const chosen =
          names.length > 0 ? named(session, view, names) : view.tools.filter(isWaiting);
        if (chosen.length === 0) {
          const ask = commandFor(session, `connection tools ${id}`);
          say(`No tool of ${id} is waiting. To ask its server: ${ask}`);
          return;
        }
        const tools = chosen.map((tool) => ({ ...tool, access: options.as ?? tool.access }));
        say(`${tools.map(describeTool).join('\n\n')}\n`);
        await confirm(
          command,
          'Assistants will read these descriptions, and read-only ones can call what "only reads".',
        );
        say(nextStep(session, await session.run(decideTools, { id, tools })));
      }),
    );

  connection
    .command('withdraw <id> <tools...>')
    .description('turn tools off')
    .action((id: string, names: string[], _options, command: Command) =>
      withSession(command, async (session) => {
        const chosen = named(session, await session.run(showConnection, { id }), names);
        await session.run(decideTools, {
          id,
          tools: chosen.map((tool) => ({ ...tool, access: 'off' })),
        });
        say(`Turned off ${chosen.map(({ name }) => name).join(', ')}.`);
      }),
    );
}

/** With or without the connection's id in front. */
function named(session: Session, { id, type, tools }: ConnectionView, names: string[]): ToolView[] {
  if (type === 'folder') {
    throw new UsageError(`a folder's tools need no approval. See holdall connection set --help.`);
  }
  return names.map((given) => {
    const tool = tools.find(({ name }) => name === given || name === `${id}_${given}`);
    if (!tool) {
      const listing = commandFor(session, `connection tools ${id}`);
      throw new UsageError(`${id} has no tool ${given}. See ${listing}.`);
    }
    return tool;
  });
}
