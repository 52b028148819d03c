import type { Command } from 'commander';
import { listAccounts, signOutEverywhere, startRecovery } from '../../people/accounts.ts';
import { startRecoveryOf } from '../../people/operator.ts';
import { linkTo, type PortOption, portOption } from '../links.ts';
import { jsonOption } from '../options.ts';
import { localTime, print, printListing, say } from '../output.ts';
import { type Session, withSession } from '../session.ts';

export function addAccountCommand(program: Command): void {
  const account = program.command('account').description('list accounts, or recover one');

  account
    .command('list')
    .description("list the accounts of the context's people")
    .addOption(jsonOption())
    .action((options, command: Command) =>
      withSession(command, (session) => list(session, options)),
    );

  account
    .command('recover [name]')
    .description("print a one-use link that sets a new password for your account, or a member's")
    .addOption(portOption())
    .action((name: string | undefined, options: PortOption, command: Command) =>
      withSession(command, (session) => recover(session, name, options)),
    );

  account
    .command('sign-out')
    .description("end every sign-in of the owner's account")
    .action((_options, command: Command) =>
      withSession(command, async ({ run }) => {
        const { name, ended } = await run(signOutEverywhere);
        say(
          `Ended ${ended} sign-in${ended === 1 ? '' : 's'} of ${name}. Assistants stay connected.`,
        );
      }),
    );
}

async function list({ run }: Session, options: { json?: boolean }): Promise<void> {
  const json = await run(listAccounts);
  await printListing(options, {
    json,
    heading: ['NAME', 'PRINCIPAL', 'CREATED', 'PASSKEYS', 'SIGN-INS'],
    rows: json.accounts.map(({ name, principal, created, passkeys, sign_ins }) => [
      name,
      principal,
      localTime(created),
      passkeys,
      sign_ins,
    ]),
    whenEmpty: 'There is no account yet. Open the link that "holdall serve" prints.',
  });
}

async function recover(
  { host, run }: Session,
  account: string | undefined,
  options: PortOption,
): Promise<void> {
  const { name, path } = await (account === undefined
    ? run(startRecovery)
    : startRecoveryOf(host, account));
  await print(linkTo(path, host, options));
  say(`Open it within an hour, while Holdall runs, to choose a new password for ${name}.`);
}
