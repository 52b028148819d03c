import { type Command, Option } from 'commander';
import { contextKindSchema } from '../../pcp/names.ts';
import { inviteToHost } from '../../people/context-invitations.ts';
import { createContext } from '../../people/contexts.ts';
import {
  deleteContext,
  listContexts,
  resumeContext,
  suspendContext,
} from '../../people/operator.ts';
import {
  acceptTransfer,
  cancelTransfer,
  offerTransfer,
  showTransfer,
} from '../../people/transfer.ts';
import { commandFor } from '../advice.ts';
import { confirm } from '../confirm.ts';
import { UsageError } from '../failure.ts';
import { chooseSecrets } from '../keys/secrets.ts';
import { type PortOption, portOption, printInvitation } from '../links.ts';
import { type JsonOption, jsonOption } from '../options.ts';
import { oneLine, print, printListing, say } from '../output.ts';
import { type Session, withSession } from '../session.ts';
import { addProviderCommands } from './provider.ts';

interface CreateOptions {
  kind?: string;
  custody?: string;
  org?: string;
  name?: string;
}

interface TransferOptions {
  org?: string;
  accept?: boolean;
  cancel?: boolean;
}

export function addContextCommand(program: Command): void {
  const context = program.command('context').description('make and manage further contexts');

  context
    .command('create <handle>')
    .description('make a context of your own, served at /c/HANDLE/mcp')
    .addOption(new Option('--kind <kind>', 'default: personal').choices(contextKindSchema.options))
    .addOption(
      new Option('--custody <custody>', 'who holds its keys. Default: host').choices([
        'host',
        'user',
      ]),
    )
    .option('--org <name>', 'the organization that controls it, with you as its admin')
    .option('--name <name>', 'your name, as its members see it')
    .action((handle: string, { kind, custody, org, name }: CreateOptions, command: Command) =>
      withSession(command, async ({ host }) => {
        const input = { handle, kind, organization: org, display_name: name };
        const made = await createContext(
          host,
          input,
          custody === 'user' ? await chooseSecrets(command) : undefined,
        );
        say(`Made the ${made.kind} context at /c/${handle}/mcp. Use it with --context ${handle}.`);
        if (made.kind === 'team' && name === undefined) {
          const rename = commandFor({ host, context: made }, 'member edit owner --name NAME');
          say(`Its members see you as Owner. To change that: ${rename}`);
        }
      }),
    );

  context
    .command('list')
    .description('list every context on this host')
    .addOption(jsonOption())
    .action((options, command: Command) =>
      withSession(command, (session) => list(session, options)),
    );

  context
    .command('invite')
    .description('print a one-use link that gives somebody a personal context of their own')
    .addOption(portOption())
    .action((options: PortOption, command: Command) =>
      withSession(command, async ({ host }) =>
        printInvitation(await inviteToHost(host), host, options),
      ),
    );

  context
    .command('transfer [member]')
    .description('offer control of a work or team context to a member, or show the offer')
    .option('--org <name>', 'the organization for which they take it over')
    .addOption(new Option('--accept', 'take up an offer to yourself').conflicts('cancel'))
    .option('--cancel', 'withdraw the offer')
    .action((to: string | undefined, options: TransferOptions, command: Command) =>
      withSession(command, (session) => transfer(session, to, options)),
    );

  addProviderCommands(context);
  addOperatorCommands(context);
}

function addOperatorCommands(context: Command): void {
  context
    .command('suspend <handle>')
    .description('stop serving a context, and keep its data')
    .action((handle: string, _options, command: Command) =>
      withSession(command, async ({ host }) => {
        await suspendContext(host, handle);
        say(`${handle} serves nothing until you resume it.`);
      }),
    );

  context
    .command('resume <handle>')
    .description('serve a suspended context again')
    .action((handle: string, _options, command: Command) =>
      withSession(command, async ({ host }) => {
        await resumeContext(host, handle);
        say(`${handle} is served again.`);
      }),
    );

  context
    .command('delete <handle>')
    .description('remove a context for good')
    .action((handle: string, _options, command: Command) =>
      withSession(command, async ({ host }) => {
        await confirm(command, `This removes ${handle} for good, with all its pages and its log.`);
        await deleteContext(host, handle);
        say(`Deleted ${handle}. No other context will get that handle.`);
      }),
    );
}

async function list({ host }: Session, options: JsonOption): Promise<void> {
  const contexts = await listContexts(host);
  await printListing(options, {
    json: { contexts },
    heading: ['HANDLE', 'KIND', 'STATUS', 'CONTROL'],
    rows: contexts.map(({ handle, kind, status, yours }) => [
      handle,
      kind,
      status,
      yours ? 'yours' : "somebody else's",
    ]),
    whenEmpty: 'There is no context.',
  });
}

async function transfer({ run }: Session, to: string | undefined, options: TransferOptions) {
  const { org: organization, accept, cancel } = options;
  if (to !== undefined && (accept || cancel)) {
    throw new UsageError("give one of a member's id, --accept and --cancel.");
  }
  if (accept) {
    say(`The controller is now ${(await run(acceptTransfer, { organization })).controller}.`);
  } else if (cancel) {
    await run(cancelTransfer);
    say('Withdrew the offer.');
  } else if (to === undefined) {
    const { offer } = await run(showTransfer);
    if (!offer) {
      throw new UsageError('Control is on offer to nobody. To offer it, name a member.');
    }
    const forWhom = offer.organization ? `, for ${oneLine(offer.organization)}` : '';
    await print(`On offer to ${offer.to}${forWhom}.`);
  } else {
    await run(offerTransfer, { to, organization });
    say('Offered. Nothing changes until they sign in and accept on the home page.');
  }
}
