import { readFileSync } from 'node:fs';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { addClient, listClients, removeClient } from '../../oauth/clients/preregistered.ts';
import { commandFor } from '../advice.ts';
import { type JsonOption, jsonOption } from '../options.ts';
import { localTime, print, printJson, printListing, say, table } from '../output.ts';
import { type Session, withSession } from '../session.ts';

interface AddOptions extends JsonOption {
  redirect: string[];
  public?: boolean;
  jwks?: unknown;
  jwksUri?: string;
}

export function addClientCommand(program: Command): void {
  const client = program.command('client').description('register OAuth clients in advance');

  client
    .command('add <name>')
    .description('print a new client id, and a secret that is shown only this once')
    .requiredOption('--redirect <uri...>', 'where the browser may be sent after consent')
    .addOption(new Option('--public', 'give it no secret').conflicts(['jwks', 'jwksUri']))
    .option('--jwks <file>', 'a JSON set of public keys, to use instead of a secret', jsonFile)
    .addOption(new Option('--jwks-uri <url>', 'where it publishes such a set').conflicts('jwks'))
    .addOption(jsonOption())
    .action((name: string, options: AddOptions, command: Command) =>
      withSession(command, (session) => add(session, name, options)),
    );

  client
    .command('list', { isDefault: true })
    .description('list the clients that were added')
    .addOption(jsonOption())
    .action((options: JsonOption, command: Command) =>
      withSession(command, (session) => list(session, options)),
    );

  client
    .command('remove <id-or-name>')
    .description('remove a client, and revoke its grants')
    .action((id_or_name: string, _options, command: Command) =>
      withSession(command, async ({ run }) => {
        const { name } = await run(removeClient, { id_or_name });
        say(`Removed ${name}. Its next request is refused.`);
      }),
    );
}

async function add({ run }: Session, name: string, options: AddOptions): Promise<void> {
  const { jwks, jwksUri } = options;
  const inlineKeys = jwks === undefined ? undefined : { jwks };
  const added = await run(addClient, {
    name,
    redirect_uris: options.redirect,
    public: options.public,
    keys: jwksUri === undefined ? inlineKeys : { jwks_uri: jwksUri },
  });
  const fields = [
    ['client_id', added.client_id],
    ['client_secret', added.client_secret],
  ];
  await (options.json ? printJson(added) : print(table(fields.filter(([, value]) => value))));
  if (added.client_secret) {
    say('Copy the secret now: it is not shown again.');
  }
}

async function list(session: Session, options: JsonOption): Promise<void> {
  const { clients } = await session.run(listClients);
  await printListing(options, {
    json: { clients },
    heading: ['NAME', 'ID', 'AUTHENTICATION', 'ADDED', 'REDIRECTS'],
    rows: clients.map((client) => [
      client.name,
      client.client_id,
      client.authentication,
      localTime(client.created),
      client.redirect_uris.join(' '),
    ]),
    whenEmpty: `No client was added. Most register themselves: see ${commandFor(session, 'grants')}.`,
  });
}

function jsonFile(path: string): unknown {
  try {
    return JSON.parse(readFileSync(path, 'utf8'));
  } catch {
    throw new InvalidArgumentError('Give a readable JSON file.');
  }
}
