import { type Command, Option } from 'commander';
import { hasUserKeys } from '../../access/custody.ts';
import { roleSchema } from '../../pcp/rights.ts';
import { addDelegation, removeDelegation } from '../../people/delegations.ts';
import { inviteMember } from '../../people/invitations.ts';
import { addMember, listMembers, removeMember, updateMember } from '../../people/members.ts';
import { commandFor } from '../advice.ts';
import { confirm } from '../confirm.ts';
import { addMemberExportCommand } from '../export/command.ts';
import { sealAnew } from '../keys/rotation.ts';
import { type PortOption, portOption, printInvitation } from '../links.ts';
import { memberId } from '../member-reference.ts';
import { type JsonOption, jsonOption } from '../options.ts';
import { printListing, say } from '../output.ts';
import { type Session, withSession } from '../session.ts';
import { addLinkCommands } from './provider.ts';

interface MemberOptions {
  name?: string;
  role?: string;
  admin?: boolean;
}

const STATUS_COMMANDS = [
  ['suspend', 'suspended', "pause a member's sign-in and every grant of theirs"],
  ['resume', 'active', 'let a suspended member back in'],
] as const;

export function addMemberCommand(program: Command): void {
  const member = program.command('member').description("manage a context's people and agents");

  member
    .command('add <id>')
    .description('add a person, such as ana, or an agent, such as agent:scribe')
    .option('--name <name>', 'the name that others see')
    .addOption(new Option('--role <role>', 'on the bucket default').choices(roleSchema.options))
    .option('--admin', 'let them act for the organization that controls the context')
    .action((id: string, { name, role, admin }: MemberOptions, command: Command) =>
      withSession(command, async ({ run }) => {
        const added = await run(addMember, { id, display_name: name, role, admin });
        const rights = role ? `as ${role} of default` : 'with no rights until you share a bucket';
        say(`Added ${added.id}, ${rights}.`);
      }),
    );

  member
    .command('list')
    .description('list the members')
    .option('--all', 'include removed ones')
    .addOption(jsonOption())
    .action((options, command: Command) =>
      withSession(command, (session) => list(session, options)),
    );

  member
    .command('invite <id>')
    .description('print a one-use link with which a member signs up')
    .addOption(portOption())
    .action((id: string, options: PortOption, command: Command) =>
      withSession(command, async (session) => {
        const { host, context, run } = session;
        const invitation = await run(inviteMember, { id: await memberId(session, id) });
        await printInvitation(invitation, host, options);
        if (hasUserKeys(context)) {
          say("It carries the context's keys, until they have chosen a passphrase of their own.");
        }
      }),
    );

  member
    .command('edit <id>')
    .description("change a member's name, or whether they are an admin")
    .option('--name <name>', 'the name that others see')
    .option('--admin', 'let them act for the organization')
    .option('--no-admin', 'take that away')
    .action((id: string, { name, admin }: MemberOptions, command: Command) =>
      withSession(command, async (session) => {
        const change = { id: await memberId(session, id), display_name: name, admin };
        say(`Changed ${(await session.run(updateMember, change)).id}.`);
      }),
    );

  member
    .command('delegate <agent> <person>')
    .description('let an agent hold tokens that act for a person')
    .option('--end', 'end that, and revoke those tokens')
    .action((agent: string, human: string, { end }: { end?: boolean }, command: Command) =>
      withSession(command, async (session) => {
        const { run } = session;
        if (end) {
          const { revoked_grants } = await run(removeDelegation, { agent, human });
          say(`Ended the delegation. Grants revoked: ${revoked_grants}.`);
        } else {
          await run(addDelegation, { agent, human });
          say(
            `Allowed. Next: ${commandFor(session, `token create NAME --principal ${agent} --for ${human}`)}`,
          );
        }
      }),
    );

  addLinkCommands(member);
  addMemberExportCommand(member);
  addLeavingCommands(member);
}

function addLeavingCommands(member: Command): void {
  for (const [name, status, description] of STATUS_COMMANDS) {
    member
      .command(`${name} <id>`)
      .description(description)
      .action((id: string, _options, command: Command) =>
        withSession(command, async (session) => {
          const change = { id: await memberId(session, id), status };
          say(`${(await session.run(updateMember, change)).id} is ${status}.`);
        }),
      );
  }

  member
    .command('remove <id>')
    .description("end a member's access for good; what they wrote stays")
    .action((typed: string, _options, command: Command) =>
      withSession(command, async (session) => {
        const id = await memberId(session, typed);
        say(
          `To give them their own pages, run: ${commandFor(session, `member export ${id} FILE`)}`,
        );
        await confirm(command, `This removes ${id} for good, and the id cannot be used again.`);
        const { revoked_grants, kept_buckets, rotation_begun } = await session.run(removeMember, {
          id,
        });
        say(`Removed ${id}. Grants revoked: ${revoked_grants}.`);
        if (kept_buckets.length > 0) {
          say(`Their buckets are now yours to manage: ${kept_buckets.join(', ')}.`);
        }
        if (rotation_begun) {
          await sealAnew(session);
        }
      }),
    );
}

async function list({ run }: Session, options: JsonOption & { all?: boolean }): Promise<void> {
  const json = await run(listMembers, { include_removed: options.all });
  await printListing(options, {
    json,
    heading: ['ID', 'NAME', 'STATUS', 'POWERS', 'ACCOUNT', 'ACTS FOR'],
    rows: json.members.map(({ id, display_name, status, admin, bound, acts_for }) => [
      id,
      display_name,
      status,
      id === json.controller ? 'controller' : (admin && 'admin') || undefined,
      bound ? 'yes' : 'no',
      acts_for?.join(', '),
    ]),
    whenEmpty: 'There is no member.',
  });
}
