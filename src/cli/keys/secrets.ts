import type { Command } from 'commander';
import { type Secrets, secretsSchema } from '../../custody/secrets.ts';
import { newRecoveryKey } from '../../keys/recovery-key.ts';
import { validate } from '../../pcp/validation.ts';
import { confirm } from '../confirm.ts';
import { print, say } from '../output.ts';
import { choosePassphrase } from '../passphrase.ts';

export async function chooseSecrets(command: Command): Promise<Secrets> {
  await confirm(
    command,
    'If you lose both your passphrase and your recovery key, the data is lost: nobody can reset them.',
  );
  const passphrase = await choosePassphrase();
  validate(secretsSchema.partial(), { passphrase });
  return { passphrase, recovery_key: await handOverRecoveryKey(command) };
}

/** Before it is in force, so that no key is ever the only way in without having been seen. */
export async function handOverRecoveryKey(command: Command): Promise<string> {
  const key = newRecoveryKey();
  say('Your recovery key unlocks in place of the passphrase. It is not shown again:');
  await print(key);
  await confirm(command, 'Save it now, on paper or in a password manager.');
  return key;
}
