import type { Command } from 'commander';
import { DEFAULT_PORT } from '../../host/network-settings.ts';
import { listAccounts, signOutEverywhere, startRecovery } from '../../people/accounts.ts';
import { jsonOption, wholeNumber } from '../options.ts';
import { localTime, print, printListing, say } from '../output.ts';
import { type Session, withSession } from '../session.ts';

export function addAccountCommand(program: Command): void {
  const account = program.command('account').description('list accounts, or recover your own');

  account
    .command('list')
    .description("list the accounts of the context's people")
    .addOption(jsonOption())
    .action((options, command: Command) =>
      withSession(command, (session) => list(session, options)),
    );

  account
    .command('recover')
    .description("print a one-use link that sets a new password for the owner's account")
    .option('--port <number>', "the server's port, without HOLDALL_URL", wholeNumber(1, 65_535))
    .action(({ port = DEFAULT_PORT }: { port?: number }, command: Command) =>
      withSession(command, (session) => recover(session, port)),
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

async function recover({ host, run }: Session, port: number): Promise<void> {
  const { publicUrl, tlsCertFile } = host.settings;
  const { name, path } = await run(startRecovery);
  await print((publicUrl ?? `${tlsCertFile ? 'https' : 'http'}://localhost:${port}`) + path);
  say(`Open it within an hour, while Holdall runs, to choose a new password for ${name}.`);
}
