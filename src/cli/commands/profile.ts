import type { Command } from 'commander';
import { stringify } from 'yaml';
import { listProfileChanges } from '../../profile/changes.ts';
import { getProfile } from '../../profile/get-profile.ts';
import { updateProfile } from '../../profile/update-profile.ts';
import { commandFor } from '../advice.ts';
import { UsageError } from '../failure.ts';
import { type JsonOption, jsonOption, wholeNumber } from '../options.ts';
import { localTime, print, printJson, printListing, say } from '../output.ts';
import { type Session, withSession } from '../session.ts';
import { parseJsonObject, readText } from '../text-input.ts';
import { checkTimeZone } from '../time-zone.ts';
import { addExtensionCommand } from './profile-extension.ts';

interface SetOptions {
  namespace?: string;
  file?: string;
}

export function addProfileCommand(program: Command): void {
  const profile = program.command('profile').description('show and change the profile');

  profile
    .command('show', { isDefault: true })
    .description('show the profile and its enabled extensions')
    .addOption(jsonOption())
    .action((options, command: Command) =>
      withSession(command, (session) => show(session, options)),
    );

  profile
    .command('set [patch]')
    .description('apply a JSON Merge Patch, such as {"timezone":"Europe/Lisbon","locale":null}')
    .option('--namespace <name>', 'an extension such as pcp.health (default: the profile itself)')
    .option('--file <file>', 'read the patch from a file (default: standard input)')
    .action(set);

  profile
    .command('changes')
    .description('list who changed which members, newest first')
    .option('--limit <count>', 'how many changes', wholeNumber(1, 100), 50)
    .addOption(jsonOption())
    .action((options, command: Command) =>
      withSession(command, (session) => listChanges(session, options)),
    );

  addExtensionCommand(profile);
}

async function show(session: Session, options: JsonOption): Promise<void> {
  const found = await session.run(getProfile);
  const documents = {
    ...(found.profile && { [found.profile_type]: found.profile }),
    ...found.extensions,
  };
  if (options.json) {
    await printJson(found);
  } else if (Object.keys(documents).length > 0) {
    await print(stringify(documents));
  } else {
    say(
      `The profile is empty. Start it with: ${commandFor(session, `profile set '{"name":"YOUR NAME"}'`)}`,
    );
  }
}

async function set(text: string | undefined, options: SetOptions, command: Command): Promise<void> {
  if (text !== undefined && options.file !== undefined) {
    throw new UsageError('give the patch either as an argument or with --file.');
  }
  const patch = parseJsonObject(
    text ?? (await readText(options.file)),
    options.file ?? 'the patch',
  );
  if (options.namespace === undefined && typeof patch.timezone === 'string') {
    checkTimeZone(patch.timezone);
  }
  await withSession(command, async ({ run }) => {
    const { changed } = await run(updateProfile, { namespace: options.namespace, patch });
    say(changed.length > 0 ? `Changed ${changed.join(', ')}.` : 'The profile already says that.');
  });
}

async function listChanges({ run }: Session, options: JsonOption & { limit: number }) {
  const { changes } = await run(listProfileChanges, { limit: options.limit });
  await printListing(options, {
    json: { changes },
    heading: ['WHEN', 'WHO', 'DOCUMENT', 'CHANGED'],
    rows: changes.map((change) => [
      localTime(change.at),
      change.client,
      change.document,
      change.changed.join(' '),
    ]),
    whenEmpty: 'The profile has never been changed.',
  });
}
