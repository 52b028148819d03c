import { type Command, Option } from 'commander';
import { IDLE_DAYS } from '../../pcp/limits.ts';
import { toUtc } from '../../pcp/time.ts';
import type { ToolsetName } from '../../pcp/toolsets.ts';
import type { GrantView } from '../../people/grant-view.ts';
import { createManagementToken } from '../../people/management-tokens.ts';
import { createScimToken } from '../../people/scim/token.ts';
import { createToken, rotateToken } from '../../people/tokens.ts';
import { addLimitOptions, describeLimits, type LimitOptions, limitsOf } from '../grant-limits.ts';
import { findGrant, printGrants, revokeByName } from '../grant-views.ts';
import { duration, jsonOption, scopesOption, toolsOption } from '../options.ts';
import { localTime, print, say } from '../output.ts';
import { type Session, withSession } from '../session.ts';

interface CreateOptions extends LimitOptions {
  scopes?: string[];
  tools?: ToolsetName;
  expires?: number;
  principal?: string;
  for?: string;
  management?: boolean;
  scim?: boolean;
}

export function addTokenCommand(program: Command): void {
  const token = program.command('token').description('make, list, rotate and revoke access tokens');

  addLimitOptions(token.command('create <name>'))
    .description('print a new token, which is shown only this once')
    .addOption(scopesOption('such as "memory:read audit:read" (default: the default grant)'))
    .addOption(toolsOption())
    .option('--principal <id>', 'the member that it acts as (default: you)')
    .option('--for <id>', 'the person for whom that agent acts')
    .option(
      '--expires <time>',
      `such as 12h or 30d (it also ends after ${IDLE_DAYS} days unused)`,
      duration,
    )
    .addOption(
      new Option(
        '--management',
        'for the management API, not for MCP (ends after 30d by default)',
      ).conflicts(['scopes', 'tools', 'for', 'buckets', 'review']),
    )
    .addOption(
      new Option(
        '--scim',
        "for an organization's provider, to suspend who has left (ends after 365d by default)",
      ).conflicts(['scopes', 'tools', 'for', 'buckets', 'review', 'principal', 'management']),
    )
    .action((name: string, options: CreateOptions, command: Command) =>
      withSession(command, async (session) => {
        const { run } = session;
        if (options.management) {
          return printManagementToken(run, name, options);
        }
        if (options.scim) {
          return printScimToken(run, name, options);
        }
        const made = await run(createToken, {
          name,
          scopes: options.scopes,
          toolset: options.tools,
          lifetime_ms: options.expires,
          principal: options.principal,
          on_behalf_of: options.for,
          ...(await limitsOf(session, options)),
        });
        await print(made.token);
        const terms = `${made.grant.scopes.join(' ')} until ${endOfToken(made.grant)}`;
        say(`Copy it now: it is not shown again. It has ${terms}.${describeLimits(made.grant)}`);
      }),
    );

  token
    .command('list')
    .description('list the tokens in force')
    .option('--all', 'include expired and revoked ones')
    .addOption(jsonOption())
    .action((options, command: Command) =>
      withSession(command, (session) => printGrants(session, options, 'token')),
    );

  token
    .command('rotate <name>')
    .description('print a new token for the same grant, and end the old one')
    .option('--overlap <time>', 'how long the old one still works, such as 7d', duration)
    .action((name: string, { overlap }: { overlap?: number }, command: Command) =>
      withSession(command, async (session) => {
        const { id } = await findGrant(session, name, 'token');
        await print((await session.run(rotateToken, { id, overlap_ms: overlap })).token);
        const old = overlap
          ? `ends by ${localTime(toUtc(session.host.clock() + overlap))}`
          : 'has ended';
        say(`Copy it now: it is not shown again. The old one ${old}.`);
      }),
    );

  token
    .command('revoke <name>')
    .description('end a token, from its next request on')
    .action((name: string, _options, command: Command) =>
      withSession(command, (session) => revokeByName(session, name, 'token')),
    );
}

async function printManagementToken(
  run: Session['run'],
  name: string,
  { principal, expires }: CreateOptions,
): Promise<void> {
  const { token, grant } = await run(createManagementToken, {
    name,
    principal,
    lifetime_ms: expires,
  });
  await print(token);
  const until = endOfToken(grant);
  say(`Copy it now: it is not shown again. It can do what ${grant.principal} can until ${until}.`);
}

async function printScimToken(
  run: Session['run'],
  name: string,
  { expires }: CreateOptions,
): Promise<void> {
  const { token, grant, path } = await run(createScimToken, { name, lifetime_ms: expires });
  await print(token);
  say(
    `Copy it now: it is not shown again. It can list and suspend members until ${endOfToken(grant)}.`,
  );
  say(`The provider's base URL is this server's public URL, followed by ${path}`);
}

function endOfToken({ expires, idle_until }: GrantView): string {
  const end = expires ? localTime(expires) : 'you revoke it';
  return idle_until ? `${end} or it goes unused for ${IDLE_DAYS} days` : end;
}
