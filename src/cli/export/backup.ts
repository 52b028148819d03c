import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Command } from 'commander';
import { MASTER_KEY_FILE } from '../../host/master-key.ts';
import { say } from '../output.ts';
import { withSession } from '../session.ts';
import { claimFolder, saveFolder } from './drafts.ts';

export function addBackupCommand(program: Command): void {
  program
    .command('backup <folder>')
    .description('copy the whole host, with its accounts and grants, also while it runs')
    .action(backUp);
}

async function backUp(folder: string, _options: object, command: Command): Promise<void> {
  await claimFolder(folder);
  await withSession(command, async ({ host: { store, settings } }) => {
    await saveFolder(folder, async (draft) => {
      await store.copyInto(draft);
      // Whoever keeps the key off the disk does not want it beside the data.
      if (!settings.masterKey) {
        const key = await readFile(join(settings.dataFolder, MASTER_KEY_FILE));
        await writeFile(join(draft, MASTER_KEY_FILE), key, { mode: 0o600, flush: true });
      }
    });
    say(
      settings.masterKey
        ? `Backed up to ${folder}. Keep HOLDALL_MASTER_KEY too: without it, this cannot be read.`
        : `Backed up to ${folder}. It holds the master key: whoever has it can read every context whose keys the host holds.`,
    );
    say(
      settings.databaseUrl
        ? 'To go back, load holdall.dump into a new database: docs/export.md has the commands.'
        : 'To go back, stop Holdall and use a copy of it as the data folder.',
    );
  });
}
