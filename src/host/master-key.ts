import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { MasterKeySource } from '../access/custody.ts';
import { MasterKey } from '../keys/master-key.ts';
import { SetupError } from '../pcp/errors.ts';
import type { Store } from '../store/store.ts';
import type { Settings } from './settings.ts';

export const MASTER_KEY_FILE = 'master.key';
const FINGERPRINT = 'master_key_fingerprint';

function filesOf({ dataFolder }: Settings): { current: string; next: string } {
  const current = join(dataFolder, MASTER_KEY_FILE);
  return { current, next: `${current}.next` };
}

/** Finds the master key, or makes one for an empty database. A wrong one refuses to start. */
export async function loadMasterKey(settings: Settings, store: Store): Promise<MasterKeySource> {
  let fingerprint = await store.host.values.get(FINGERPRINT);
  if (!fingerprint) {
    const first = configuredKey(settings) ?? MasterKey.create(filesOf(settings).current);
    fingerprint = await store.writeHost(({ values }) =>
      values.settle(FINGERPRINT, first.fingerprint),
    );
  }
  let key = findKey(settings, fingerprint);
  return async (values) => {
    const inForce = await values.get(FINGERPRINT);
    key = inForce === key.fingerprint ? key : findKey(settings, inForce);
    return key;
  };
}

/** Refuses a database that the master key at hand does not open. */
export async function checkMasterKey(
  settings: Settings,
  values: Parameters<MasterKeySource>[0],
): Promise<void> {
  findKey(settings, await values.get(FINGERPRINT));
}

function configuredKey(settings: Settings): MasterKey | undefined {
  return settings.masterKey
    ? MasterKey.parse(settings.masterKey, 'HOLDALL_MASTER_KEY')
    : MasterKey.read(filesOf(settings).current);
}

function findKey(settings: Settings, fingerprint: string | undefined): MasterKey {
  const { current, next } = filesOf(settings);
  // The next file is in force between a rotation's commit and its rename, so it is read first.
  const candidates = [
    settings.masterKey ? undefined : MasterKey.read(next),
    configuredKey(settings),
  ];
  const found = candidates.find((key) => key && key.fingerprint === fingerprint);
  if (found) {
    return found;
  }
  throw new SetupError(
    candidates.some(Boolean)
      ? `The master key in ${settings.masterKey ? 'HOLDALL_MASTER_KEY' : current} is not the one ` +
          'that sealed this database. Use the original key, or the new one after a rotation.'
      : `This database is sealed, but its master key is missing. Put it back at ${current}, ` +
          'or set HOLDALL_MASTER_KEY.',
  );
}

/**
 * Wraps all that the master key holds under a new one, in one transaction. `replacement` is for a
 * key that is a setting. A key in a file gets a new file first, so a crash can lose neither key.
 */
export async function rotateMasterKey(
  settings: Settings,
  store: Store,
  replacement?: MasterKey,
): Promise<void> {
  const { next } = filesOf(settings);
  await store.writeHostAlone(async ({ values, contexts, hostKeys }) => {
    const old = findKey(settings, await values.get(FINGERPRINT));
    if (!replacement) {
      settleFiles(settings, old);
    }
    const key = replacement ?? MasterKey.create(next);
    for (const { context } of await contexts.withSuspended()) {
      const keys = old.unwrap(context.id, await hostKeys.of(context.id));
      await hostKeys.replace(context.id, key.wrap(context.id, keys));
    }
    await values.change(FINGERPRINT, key.fingerprint);
  });
  if (!replacement) {
    // Under the lock, as the next file may by now be that of a second rotation, and not in force.
    await store.writeHostAlone(async ({ values }) =>
      settleFiles(settings, findKey(settings, await values.get(FINGERPRINT))),
    );
  }
  await store.scrub();
}

/** Leaves only the key that is in force, wherever a rotation has stopped. */
function settleFiles(settings: Settings, inForce: MasterKey): void {
  const { current, next } = filesOf(settings);
  if (MasterKey.read(next)?.fingerprint === inForce.fingerprint) {
    renameSync(next, current);
  }
  rmSync(next, { force: true });
}
