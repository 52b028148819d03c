import type { Command } from 'commander';
import { convertToUserCustody } from '../../custody/convert.ts';
import { lockContext, unlockContext } from '../../custody/lock.ts';
import { beginRotation, finishRotation } from '../../custody/rotate.ts';
import { setSecrets } from '../../custody/secrets.ts';
import { listKeys, removeSlot } from '../../custody/slots.ts';
import { rotateMasterKey } from '../../host/master-key.ts';
import { MasterKey } from '../../keys/master-key.ts';
import { confirm } from '../confirm.ts';
import { UsageError } from '../failure.ts';
import { type JsonOption, jsonOption } from '../options.ts';
import { localTime, printListing, say } from '../output.ts';
import { choosePassphrase } from '../passphrase.ts';
import { type Session, withSession } from '../session.ts';
import { chooseSecrets, handOverRecoveryKey } from './secrets.ts';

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
    "delete a passkey's, browser's or invitation's copy",
    async ({ run }, { args }) => {
      await run(removeSlot, { id: args[0] });
      say('Deleted that copy.');
    },
  );
  add('lock', 'stop every assistant from reading, until you unlock', async ({ run }) => {
    await run(lockContext);
    say('Locked. To let assistants read again, run: holdall keys unlock');
  });
  add('unlock', 'let assistants read again', async ({ run }) => {
    await run(unlockContext);
    say('Unlocked.');
  });
  add('rotate', 'seal everything under new keys, or finish doing so', async (session) => {
    await session.run(beginRotation);
    await finish(session);
  });
  add('rotate-master', "replace the host's master key", replaceMasterKey);
}

const CUSTODY_WORDING = {
  host: "The host's master key opens this context.",
  converting: 'The conversion is not finished. Run: holdall keys convert',
  user: 'Only the holders below open this context.',
};

async function list({ run }: Session, command: Command): Promise<void> {
  const json = await run(listKeys);
  say(CUSTODY_WORDING[json.custody] + (json.locked ? ' It is locked against assistants.' : ''));
  await printListing(command.opts<JsonOption>(), {
    json,
    heading: ['ID', 'OPENED BY', 'PRINCIPAL', 'HEALTH KEY', 'CREATED', 'LAST USED'],
    rows: json.slots.map((slot) => [
      slot.id,
      slot.client === undefined ? slot.kind : `a token of ${slot.client}`,
      slot.principal,
      slot.has_health_key ? 'yes' : 'no',
      localTime(slot.created),
      slot.last_used ? localTime(slot.last_used) : 'never',
    ]),
    whenEmpty: 'To hold the keys yourself, run: holdall keys convert',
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
      say(`To give ${id} their keys, run: holdall member invite ${id}`);
    }
    await session.caller(secrets.passphrase);
  }
  await finish(session);
  say('The host can no longer read it. Destroy earlier backups: the master key opens those.');
}

async function finish({ run }: Session): Promise<void> {
  say('Sealing everything under new keys. If this is cut off, run it again.');
  const { resealed, damaged, notes } = await run(finishRotation);
  say(`Sealed ${resealed} rows anew, and destroyed the old keys.`);
  for (const note of damaged > 0 ? [`${damaged} rows were damaged already.`, ...notes] : notes) {
    say(note);
  }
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
