import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import { confirm } from '../confirm.ts';
import { UsageError } from '../failure.ts';
import {
  addLimitOptions,
  describeLimits,
  type LimitOptions,
  limitsOf,
  setsLimits,
} from '../grant-limits.ts';
import { scopesOption } from '../options.ts';
import { print, say } from '../output.ts';
import { withSession } from '../session.ts';
import { CLIENTS, type Client, STANDING_INSTRUCTION } from './clients.ts';
import { backupsWith, readConfig, writeConfig } from './config-file.ts';
import { ConfigProblem, entryIn, withEntry } from './config-format.ts';
import { Connection, SECRET_VARIABLES } from './connection.ts';
import { thisMachine } from './machine.ts';

interface Options extends LimitOptions {
  scopes?: string[];
  config?: string;
  print?: boolean;
  undo?: boolean;
  withSecrets?: boolean;
}

function clientArgument(): Argument {
  const ids: string[] = CLIENTS.map(({ id }) => id);
  return new Argument('<client>', 'the assistant').choices(ids).argParser((id) => {
    if (!ids.includes(id)) {
      throw new InvalidArgumentError(
        `Choose from ${ids.join(', ')}. claude.ai and ChatGPT take a URL: see docs/connecting.md.`,
      );
    }
    return id;
  });
}

export function addConnectCommand(program: Command): void {
  addLimitOptions(program.command('connect'))
    .description('set up an assistant on this computer to use Holdall')
    .addArgument(clientArgument())
    .addOption(scopesOption('default: those it last had, or the default grant'))
    .option('--config <file>', "edit this file, not the assistant's usual config")
    .option('--print', 'show the entry, and leave the config alone')
    .option('--with-secrets', 'include the database URL and the master key, where they are set')
    .addOption(
      new Option('--undo', 'remove the entry and revoke the grant').conflicts([
        'print',
        'scopes',
        'buckets',
        'allBuckets',
        'review',
        'withSecrets',
      ]),
    )
    .action(run);
}

async function run(id: string, options: Options, command: Command): Promise<void> {
  const client = CLIENTS.find((known) => known.id === id) as Client;
  const path = options.config ?? client.configFile(thisMachine());
  await withSession(command, async (session) => {
    const connection = new Connection(session, client);
    try {
      if (options.undo) {
        await disconnect(connection, path, options);
      } else if (options.print) {
        await show(connection, path, options);
      } else {
        await connect(connection, path, options, command);
      }
    } catch (error) {
      if (!(error instanceof ConfigProblem)) {
        throw error;
      }
      const byHand = options.undo ? 'remove the entry' : 'add the entry that --print shows';
      throw new UsageError(
        `${path} ${error.message}, so it is left as it is. Put that right and try again, or ${byHand} by hand.`,
      );
    }
  });
}

async function connect(
  connection: Connection,
  path: string,
  { scopes, withSecrets = false, ...limits }: Options,
  command: Command,
): Promise<void> {
  const { client, name } = connection;
  const file = readConfig(path);
  const old = entryIn(client.format, file.text, name);
  const ours = connection.recognises(old) ? old : undefined;
  const entry = connection.entryToWrite(ours, withSecrets);
  // A config that cannot take the entry must be refused before any grant is made.
  withEntry(client.format, file.text, name, entry);
  if (old !== undefined && !ours) {
    await confirm(command, `${path} has another server named ${name}, which this replaces.`);
  } else if (ours && !connection.owns(ours)) {
    await confirm(
      command,
      `${name} in ${path} leads to other data, and will lead to this instead.`,
    );
  }

  // First, or an assistant that watches its config could start under the default grant.
  const grant = await connection.grant.allow(scopes, await limitsOf(connection.session, limits));
  const complete = await connection.withWorkingToken(entry, ours);
  const text = withEntry(client.format, file.text, name, complete);
  if (text === file.text) {
    say(`${path} is up to date.`);
  } else {
    const backup = writeConfig(file, text, { holdsSecrets: connection.hasSecrets });
    say(`Wrote ${name} into ${path}.${mentionOf(backup)}`);
    warnOfSecretsInBackups(path);
  }
  if (connection.grant.isToken) {
    say('That file holds a token, which is a key: with the database, it opens this context.');
  }
  say(
    `${client.name} has ${grant.scopes.join(' ')}.${describeLimits(grant)} Quit it and start it again.`,
  );
  warnOfCache(connection);
  say(`\n${instructionLead(client)}`);
  await print(STANDING_INSTRUCTION);
}

async function show(connection: Connection, path: string, options: Options): Promise<void> {
  const { client, name } = connection;
  const limits = await limitsOf(connection.session, options);
  if (options.scopes || setsLimits(limits)) {
    if (connection.grant.isToken) {
      throw new UsageError('--print makes no token. Give those options to: holdall token create');
    }
    const grant = await connection.grant.allow(options.scopes, limits);
    say(`${client.name} has ${grant.scopes.join(' ')}.${describeLimits(grant)}`);
  }
  if (await connection.grant.isBarred()) {
    say(
      `The grant of ${client.name} has ended, so this entry cannot start. ` +
        'Add --scopes, or connect without --print, to allow it again.',
    );
  }
  say(`Merge this into ${path}:\n`);
  await print(client.format.put('', name, connection.entryToShow(options.withSecrets ?? false)));
  warnOfCache(connection);
  say(`\n${instructionLead(client)}\n${STANDING_INSTRUCTION}`);
}

async function disconnect(connection: Connection, path: string, options: Options): Promise<void> {
  const { client, name } = connection;
  // A mistyped name must not end the grant that the real config uses.
  if (options.config && !connection.owns(entryIn(client.format, readConfig(path).text, name))) {
    throw new UsageError(
      `${path} has no server named ${name} with these settings, so nothing was changed. ` +
        `To end the grant alone, run: holdall grants revoke ${client.id}`,
    );
  }
  // First, so that access ends even if the config cannot be edited.
  const wasRevoked = await connection.grant.revoke();
  say(wasRevoked ? `Revoked the grant of ${client.name}.` : `${client.name} has no grant.`);

  const file = readConfig(path);
  const old = entryIn(client.format, file.text, name);
  if (connection.owns(old)) {
    const backup = writeConfig(file, withEntry(client.format, file.text, name));
    say(`Removed ${name} from ${path}.${mentionOf(backup)}`);
  } else if (old === undefined) {
    say(`${path} has no server named ${name}.`);
  } else {
    say(`The server named ${name} in ${path} stays: it was not connected with these settings.`);
  }
  warnOfSecretsInBackups(path);
}

function warnOfSecretsInBackups(path: string): void {
  for (const variable of SECRET_VARIABLES) {
    for (const backup of backupsWith(path, variable)) {
      say(`${backup} still holds ${variable}. Delete that file once you do not need it.`);
    }
  }
}

function mentionOf(backup: string | undefined): string {
  return backup ? ` The earlier file is kept as ${backup}.` : '';
}

function instructionLead(client: Client): string {
  return `So that it uses its memory unasked, put this in ${client.instructionPlace(thisMachine())}:\n`;
}

function warnOfCache({ isFromCache }: Connection): void {
  if (isFromCache) {
    say(
      'This copy of Holdall lies in a temporary cache. Install it, and connect again from there.',
    );
  }
}
