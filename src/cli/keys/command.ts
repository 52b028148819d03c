import type { Command } from 'commander';
import { convertToUserCustody } from '../../custody/convert.ts';
import { lockContext, unlockContext } from '../../custody/lock.ts';
import { beginRotation } from '../../custody/rotate.ts';
import { setSecrets } from '../../custody/secrets.ts';
import { listKeys, removeSlot } from '../../custody/slots.ts';
import { rotateMasterKey } from '../../host/master-key.ts';
import { ageIdentityOf } from '../../keys/age-identity.ts';
import { MasterKey } from '../../keys/master-key.ts';
import { commandFor, inContext } from '../advice.ts';
import { confirm } from '../confirm.ts';
import { UsageError } from '../failure.ts';
import { type JsonOption, jsonOption } from '../options.ts';
import { localTime, print, printListing, say } from '../output.ts';
import { choosePassphrase, requirePassphrase } from '../passphrase.ts';
import { type Session, withSession } from '../session.ts';
import { sealAnew } from './rotation.ts';
import { chooseSecrets, handOverRecoveryKey } from './secrets.ts';
import { describeCustody } from './wording.ts';

type Action = (session: Session, command: Command) => Promise<void>;

export function addKeysCommand(program: Command): void {
  const keys = program.command('keys').description("see and change who holds a context's keys");

  function add(usage: string, description: string, action: Action): Command {
    const command = keys.command(usage).description(description);
    return command.action(() => withSession(command, (session) => action(session, command)));
  }

  add('list', 'show every copy of the keys, with its holder', list).addOption(jsonOption());
  add('convert', 'take the keys from the host, so that it cannot read the context', convert);
  add('passphrase', 'change your passphrase', changePassphrase);
  add('recovery', 'replace your recovery key', async (session, command) => {
    await session.caller();
    await session.run(setSecrets, { recovery_key: await handOverRecoveryKey(command) });
    say('The old recovery key no longer works.');
  });
  add(
    'remove <slot>',
    "delete a passkey's, browser's or link's copy",
    async ({ run }, { args }) => {
      await run(removeSlot, { id: args[0] });
      say('Deleted that copy.');
    },
  );
  add('lock', 'stop every assistant from reading, until you unlock', async (session) => {
    await session.run(lockContext);
    say(`Locked. To let assistants read again, run: ${commandFor(session, 'keys unlock')}`);
  });
  add('unlock', 'let assistants read again', async ({ run }) => {
    await run(unlockContext);
    say('Unlocked.');
  });
  add('rotate', 'seal everything under new keys, or finish doing so', async (session) => {
    const { resumed } = await session.run(beginRotation);
    await sealAnew(session);
    if (resumed) {
      say(
        'That finished an earlier rotation. If a secret has leaked since it began, rotate again.',
      );
    }
  });
  add('rotate-master', "replace the host's master key", replaceMasterKey);
  keys
    .command('age-identity')
    .description('print the age key that a recovery key stands for; needs no data folder')
    .action(printAgeIdentity);
}

async function printAgeIdentity(): Promise<void> {
  const identity = ageIdentityOf(await requirePassphrase('Your recovery key'));
  if (!identity) {
    throw new UsageError('that is no recovery key: one has eight groups of four characters.');
  }
  await print(identity);
  say('Keep it as secret as the recovery key. It opens held exports: age -d -i FILE ARCHIVE');
}

async function list(session: Session, command: Command): Promise<void> {
  const json = await session.run(listKeys);
  say(inContext(session, describeCustody(json)));
  await printListing(command.opts<JsonOption>(), {
    json,
    heading: ['ID', 'OPENED BY', 'PRINCIPAL', 'HEALTH KEY', 'CREATED', 'LAST USED'],
    rows: json.slots.map((slot) => [
      slot.id,
      slot.client === undefined
        ? slot.kind
        : `${slot.kind === 'grant' ? 'a token' : 'an export link'} of ${slot.client}`,
      slot.principal,
      slot.has_health_key ? 'yes' : 'no',
      localTime(slot.created),
      slot.last_used ? localTime(slot.last_used) : 'never',
    ]),
    whenEmpty: `To hold the keys yourself, run: ${commandFor(session, 'keys convert')}`,
  });
}

async function convert(session: Session, command: Command): Promise<void> {
  if (session.context.custody === 'user') {
    throw new UsageError("the host holds none of this context's keys already.");
  }
  if (session.context.custody === 'host') {
    await confirm(command, 'Every assistant is disconnected, and must connect again.');
    const secrets = await chooseSecrets(command);
    const { members_without_keys } = await session.run(convertToUserCustody, secrets);
    for (const id of members_without_keys) {
      say(`To give ${id} their keys, run: ${commandFor(session, `member invite ${id}`)}`);
    }
    await session.caller(secrets.passphrase);
  }
  await sealAnew(session);
  say('The host can no longer read it. Destroy earlier backups: the master key opens those.');
}

async function changePassphrase(session: Session): Promise<void> {
  await session.caller();
  await session.run(setSecrets, { passphrase: await choosePassphrase('HOLDALL_NEW_PASSPHRASE') });
  say('The old passphrase no longer works. Assistants stay connected.');
}

async function replaceMasterKey({ host }: Session, command: Command): Promise<void> {
  const { settings, store } = host;
  const given = process.env.HOLDALL_NEW_MASTER_KEY;
  if (Boolean(settings.masterKey) !== Boolean(given)) {
    throw new UsageError('set HOLDALL_NEW_MASTER_KEY if HOLDALL_MASTER_KEY is set, and only then.');
  }
  await confirm(command, 'Earlier dumps of the database will need the old master key.');
  await rotateMasterKey(
    settings,
    store,
    given ? MasterKey.parse(given, 'HOLDALL_NEW_MASTER_KEY') : undefined,
  );
  say(
    given
      ? 'Set HOLDALL_MASTER_KEY to the new key on every machine, and restart them.'
      : 'The data folder has a new master key. Running processes pick it up.',
  );
}
