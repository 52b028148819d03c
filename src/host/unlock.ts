import { join } from 'node:path';
import { MasterKey } from '../keys/master-key.ts';
import { SetupError } from '../pcp/errors.ts';
import type { Store } from '../store/store.ts';
import type { Settings } from './settings.ts';

export const MASTER_KEY_FILE = 'master.key';

/** Finds the master key, or makes one for an empty database. A wrong one refuses to start. */
export async function loadMasterKey(settings: Settings, store: Store): Promise<MasterKey> {
  const file = join(settings.dataFolder, MASTER_KEY_FILE);
  const known = await store.host.values.get('master_key_fingerprint');

  const found = settings.masterKey
    ? MasterKey.parse(settings.masterKey, 'HOLDALL_MASTER_KEY')
    : MasterKey.read(file);
  if (known && !found) {
    throw new SetupError(
      `This database is sealed, but its master key is missing. Put it back at ${file}, ` +
        'or set HOLDALL_MASTER_KEY.',
    );
  }

  const key = found ?? MasterKey.create(file);
  const fingerprint = key.fingerprint();
  const expected =
    known ??
    (await store.writeHost((host) => host.values.settle('master_key_fingerprint', fingerprint)));
  if (fingerprint !== expected) {
    const source = settings.masterKey ? 'HOLDALL_MASTER_KEY' : file;
    throw new SetupError(
      `The master key in ${source} is not the one that sealed this database. Use the original key.`,
    );
  }
  return key;
}
