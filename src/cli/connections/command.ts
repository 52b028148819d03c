import type { Command } from 'commander';
import { addConnection } from '../../connections/add.ts';
import { refreshTools } from '../../connections/approvals.ts';
import { changeConnection } from '../../connections/change.ts';
import { listConnections } from '../../connections/list.ts';
import { removeConnection } from '../../connections/remove.ts';
import { commandFor } from '../advice.ts';
import { confirm } from '../confirm.ts';
import { explain, UsageError } from '../failure.ts';
import { type JsonOption, jsonOption } from '../options.ts';
import { printListing, say } from '../output.ts';
import { withSession } from '../session.ts';
import { addLoginCommand } from './login.ts';
import { readSettingOptions, type SettingOptions, withSettingOptions } from './settings.ts';
import { addToolCommands } from './tools.ts';
import { nextStep, rowsOf } from './views.ts';

interface AddOptions extends SettingOptions {
  folder?: string;
  url?: string;
  private?: boolean;
}

export function addConnectionCommand(program: Command): void {
  const connection = program
    .command('connection')
    .description('offer a folder of notes or another MCP server through this one');

  connection
    .command('list', { isDefault: true })
    .description('list the connections')
    .addOption(jsonOption())
    .action((options: JsonOption, command: Command) =>
      withSession(command, async (session) => {
        const listing = await session.run(listConnections);
        const addOne = commandFor(session, 'connection add notes --folder DIR');
        await printListing(options, {
          json: listing,
          heading: ['ID', 'TYPE', 'STATE', 'TOOLS', 'SOURCE', 'LABEL'],
          rows: rowsOf(listing),
          whenEmpty: `There are no connections. Add one: ${addOne}`,
        });
      }),
    );

  withSettingOptions(connection.command('add <id> [command...]'))
    .description('connect a folder, a URL, or the command that follows "--"')
    .option('--folder <dir>', 'a folder of Markdown notes')
    .option('--url <url>', 'a remote MCP server')
    .option('--private', 'allow a URL on this machine or a private network, or plain http')
    .action(add);

  addToolCommands(connection);
  addLoginCommand(connection);

  withSettingOptions(connection.command('set <id>'))
    .description('change its settings; --header and --env replace all earlier ones')
    .option('--no-writable', 'stop offering ID_write')
    .action(async (id: string, options: SettingOptions, command: Command) => {
      const settings = await readSettingOptions(options);
      if (Object.values(settings).every((value) => value === undefined)) {
        throw new UsageError('name a setting to change. --help lists them.');
      }
      await withSession(command, async ({ run }) => {
        await run(changeConnection, { id, ...settings });
        say(`Changed ${id}.`);
      });
    });

  const switches = [
    ['enable', 'offer its tools again'],
    ['disable', 'stop offering its tools, and keep its settings and approvals'],
  ] as const;
  for (const [verb, description] of switches) {
    connection
      .command(`${verb} <id>`)
      .description(description)
      .action((id: string, _options, command: Command) =>
        withSession(command, async ({ run }) => {
          await run(changeConnection, { id, enabled: verb === 'enable' });
          say(`${id} is ${verb}d.`);
        }),
      );
  }

  connection
    .command('remove <id>')
    .description('remove it, erase its credentials, and take its scopes from every client')
    .action(async (id: string, _options, command: Command) => {
      await confirm(command, `This erases the credentials of ${id}, and every client loses it.`);
      await withSession(command, async ({ run }) => {
        await run(removeConnection, { id });
        say(`Removed ${id}. Nothing at its source was deleted.`);
      });
    });
}

async function add(id: string, words: string[], options: AddOptions, command: Command) {
  const [program, ...args] = words;
  const { folder, url } = options;
  const source = {
    folder,
    url,
    private: options.private,
    ...(program && { command: program, args }),
  };
  const settings = await readSettingOptions(options);
  await withSession(command, async (session) => {
    const { run } = session;
    let added = await run(addConnection, { id, ...source, ...settings });
    if (added.type !== 'folder') {
      added = await run(refreshTools, { id }).catch((error) => {
        const retry = commandFor(session, `connection tools ${id}`);
        throw new UsageError(
          `${explain(error)}. It was added all the same: try again with "${retry}", or remove it.`,
        );
      });
    }
    say(`Added ${id}. ${nextStep(session, added)}`);
  });
}
