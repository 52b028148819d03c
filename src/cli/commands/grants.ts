import { type Command, Option } from 'commander';
import type { ToolsetName } from '../../pcp/toolsets.ts';
import { editGrant } from '../../people/grant-changes.ts';
import type { GrantView } from '../../people/grant-view.ts';
import { allowStdioClient } from '../../people/stdio-grants.ts';
import { UsageError } from '../failure.ts';
import {
  addLimitOptions,
  describeLimits,
  type LimitOptions,
  limitsOf,
  setsLimits,
} from '../grant-limits.ts';
import { findGrant, printGrants, revokeByName } from '../grant-views.ts';
import { jsonOption, scopesOption, toolsOption } from '../options.ts';
import { say } from '../output.ts';
import { type Session, withSession } from '../session.ts';

interface AllowOptions extends LimitOptions {
  scopes?: string[];
  tools?: ToolsetName;
}

interface EditOptions extends AllowOptions {
  add?: string[];
  remove?: string[];
  refreshGrace?: 'on' | 'off';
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

  addLimitOptions(grants.command('edit <id-or-name>'))
    .description('widen or narrow a grant, from its next request on')
    .addOption(scopesOption('replace its scopes'))
    .addOption(scopesOption('add these scopes', '--add'))
    .addOption(scopesOption('take these scopes away', '--remove'))
    .addOption(toolsOption())
    .addOption(
      new Option('--refresh-grace <state>', 'let it reuse a refresh token for a while').choices([
        'on',
        'off',
      ]),
    )
    .action((nameOrId: string, options: EditOptions, command: Command) =>
      withSession(command, (session) => edit(session, nameOrId, options)),
    );

  grants
    .command('revoke <id-or-name>')
    .description("end a client's access, from its next request on")
    .action((nameOrId: string, _options, command: Command) =>
      withSession(command, (session) => revokeByName(session, nameOrId)),
    );

  addLimitOptions(grants.command('allow <name>'))
    .description('set up a stdio client, change its scopes or tools, or allow a revoked one again')
    .addOption(scopesOption('default: those it last had, or the default grant'))
    .addOption(toolsOption())
    .action((name: string, { scopes, tools, ...limits }: AllowOptions, command: Command) =>
      withSession(command, async (session) => {
        const terms = { scopes, toolset: tools, ...(await limitsOf(session, limits)) };
        report(await session.run(allowStdioClient, { name, ...terms }));
      }),
    );
}

async function edit(session: Session, nameOrId: string, options: EditOptions): Promise<void> {
  const { scopes, add, remove, tools, refreshGrace } = options;
  const limits = await limitsOf(session, options);
  if (!(scopes || add || remove || tools || refreshGrace || setsLimits(limits))) {
    throw new UsageError(
      'say what to change: --scopes, --add, --remove, --tools, --buckets, --review or --refresh-grace.',
    );
  }
  const { id } = await findGrant(session, nameOrId);
  const refresh_grace = refreshGrace && refreshGrace === 'on';
  const change = { scopes, add, remove, toolset: tools, refresh_grace, ...limits };
  report(await session.run(editGrant, { id, ...change }));
}

function report(grant: GrantView): void {
  const { client, scopes, toolset, refresh_grace } = grant;
  const grace = refresh_grace ? ' and the refresh grace' : '';
  say(
    `${client.name} has ${scopes.join(' ')}, with the ${toolset} tools${grace}.${describeLimits(grant)}`,
  );
  say('That holds from its next request on. It may need a restart to notice new tools.');
}
