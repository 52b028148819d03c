import { type Locks, lockWith } from '../../portability/export/encryption.ts';
import { UsageError } from '../failure.ts';
import { archiveVariable, choosePassphrase } from '../passphrase.ts';

export interface LockOptions {
  passphrase?: boolean;
  recipient?: string[];
  encryptHealth?: boolean;
}

export async function locksOf(options: LockOptions): Promise<Locks> {
  const { passphrase, recipient, encryptHealth } = options;
  if (!passphrase && !recipient) {
    if (encryptHealth) {
      throw new UsageError('--encrypt-health needs a key: add --passphrase or --recipient.');
    }
    return {};
  }
  const lock = await lockWith(
    recipient
      ? { recipients: recipient }
      : { passphrase: await choosePassphrase(archiveVariable()) },
  );
  return encryptHealth ? { healthLock: lock } : { lock };
}
