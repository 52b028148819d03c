import { type Command, Option } from 'commander';
import { linkMember, unlinkMember } from '../../people/provider/links.ts';
import { readmitGrant, setPolicy } from '../../people/provider/policy.ts';
import { type ProviderView, removeProvider, showProvider } from '../../people/provider/settings.ts';
import { confirm } from '../confirm.ts';
import { UsageError } from '../failure.ts';
import { linkTo, type PortOption, portOption } from '../links.ts';
import { type JsonOption, jsonOption, scopesOption } from '../options.ts';
import { print, printJson, say, table } from '../output.ts';
import { type Session, withSession } from '../session.ts';
import { readText } from '../text-input.ts';

interface SetOptions extends PortOption {
  clientId: string;
  secretFile?: string;
  private?: boolean;
}

interface PolicyOptions {
  client?: string[];
  scopes?: string[];
  off?: boolean;
}

export function addProviderCommands(context: Command): void {
  const provider = context
    .command('provider')
    .description("let members sign in with the organization's OpenID Connect provider");

  provider
    .command('set <issuer>')
    .description('set the provider; the client secret is read from standard input')
    .requiredOption('--client-id <id>', "Holdall's client id at the provider")
    .option('--secret-file <file>', 'read the client secret from this file instead')
    .option('--private', 'allow the issuer to be on a private network or on loopback')
    .addOption(portOption())
    .action((issuer: string, options: SetOptions, command: Command) =>
      withSession(command, (session) => set(session, issuer, options)),
    );

  provider
    .command('show')
    .description('show the provider, the linked members and the policy')
    .addOption(portOption())
    .addOption(jsonOption())
    .action((options: PortOption & JsonOption, command: Command) =>
      withSession(command, async (session) => {
        const view = await session.run(showProvider);
        await (options.json ? printJson(view) : show(session, view, options));
      }),
    );

  provider
    .command('remove')
    .description('remove the provider, with its links, sign-ins and policy')
    .action((_options, command: Command) =>
      withSession(command, async ({ run }) => {
        await confirm(command, 'This unlinks every member, and ends their sign-ins through it.');
        await run(removeProvider);
        say('Removed the provider. Assistants that members approved themselves stay connected.');
      }),
    );

  addPolicyCommands(provider);
}

function addPolicyCommands(provider: Command): void {
  provider
    .command('policy')
    .description("let clients connect on the provider's word, without the consent screen")
    .option('--client <id...>', 'the OAuth clients that may')
    .addOption(scopesOption('the most that they get'))
    .addOption(new Option('--off', 'let none').conflicts(['client', 'scopes']))
    .action(({ client: clients, scopes, off }: PolicyOptions, command: Command) =>
      withSession(command, async ({ run }) => {
        if (!off && !(clients && scopes)) {
          throw new UsageError('give both --client and --scopes, or --off.');
        }
        await run(setPolicy, { policy: off ? null : { clients, scopes } });
        say(`The policy is ${off ? 'off' : 'set'}. Tokens from any earlier one have ended.`);
      }),
    );

  provider
    .command('readmit <grant-id>')
    .description('let the policy replace a grant that was revoked')
    .action((id: string, _options, command: Command) =>
      withSession(command, async ({ run }) => {
        await run(readmitGrant, { id });
        say("That client's next assertion for that member makes a new grant.");
      }),
    );
}

export function addLinkCommands(member: Command): void {
  member
    .command('link <id>')
    .description("bind a member to a subject of the organization's provider")
    .requiredOption('--subject <subject>', 'the sub claim of their ID tokens')
    .action((id: string, { subject }: { subject: string }, command: Command) =>
      withSession(command, async ({ run }) => {
        await run(linkMember, { id, subject });
        say(`${id} can sign in through the provider.`);
      }),
    );

  member
    .command('unlink <id>')
    .description('end that, and their sign-ins through the provider')
    .action((id: string, _options, command: Command) =>
      withSession(command, async ({ run }) => {
        await run(unlinkMember, { id });
        say(`Unlinked ${id}. Assistants that they approved themselves stay connected.`);
      }),
    );
}

async function set(session: Session, issuer: string, options: SetOptions): Promise<void> {
  const { setProvider } = await import('../../oauth/provider/set-provider.ts');
  const view = await session.run(setProvider, {
    issuer,
    client_id: options.clientId,
    client_secret: (await readText(options.secretFile)).trim(),
    private: options.private,
  });
  await show(session, view, options);
  say('Register that redirect URI at the provider, then invite or link members.');
}

function show({ host }: Session, view: ProviderView, options: PortOption): Promise<void> {
  const { issuer, client_id, redirect_path, linked, policy } = view;
  return print(
    table([
      ['Issuer', view.private ? `${issuer} (private)` : issuer],
      ['Client id', client_id],
      ['Redirect URI', linkTo(redirect_path, host, options)],
      ['Linked', linked.join(', ') || 'nobody'],
      ['Policy', policy ? `${policy.scopes.join(' ')} for ${policy.clients.join(', ')}` : 'off'],
    ]),
  );
}
