import type { Command } from 'commander';
import type { ToolsetName } from '../../pcp/toolsets.ts';
import { allowStdioClient } from '../../people/stdio-grants.ts';
import { printGrants, revokeByName } from '../grant-views.ts';
import { jsonOption, scopesOption, toolsOption } from '../options.ts';
import { say } from '../output.ts';
import { withSession } from '../session.ts';

interface AllowOptions {
  scopes?: string[];
  tools?: ToolsetName;
}

export function addGrantsCommand(program: Command): void {
  const grants = program.command('grants').description('see and change which clients have access');

  grants
    .command('list', { isDefault: true })
    .description('list the grants in force')
    .option('--all', 'include expired and revoked ones')
    .addOption(jsonOption())
    .action((options, command: Command) =>
      withSession(command, (session) => printGrants(session, options)),
    );

  grants
    .command('revoke <id-or-name>')
    .description("end a client's access, from its next request on")
    .action((nameOrId: string, _options, command: Command) =>
      withSession(command, (session) => revokeByName(session, nameOrId)),
    );

  grants
    .command('allow <name>')
    .description('set up a stdio client, change its scopes or tools, or allow a revoked one again')
    .addOption(scopesOption('default: those it last had, or the default grant'))
    .addOption(toolsOption())
    .action((name: string, { scopes, tools }: AllowOptions, command: Command) =>
      withSession(command, async ({ run }) => {
        const grant = await run(allowStdioClient, { name, scopes, toolset: tools });
        say(`${grant.client.name} has ${grant.scopes.join(' ')}. Restart it if it is running.`);
      }),
    );
}
