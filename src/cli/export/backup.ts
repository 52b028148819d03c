import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Command } from 'commander';
import { say } from '../output.ts';
import { withSession } from '../session.ts';
import { claimFolder, saveFolder } from './drafts.ts';

const KEY_FILE = 'master.key';

export function addBackupCommand(program: Command): void {
  program
    .command('backup <folder>')
    .description('copy the whole host and its master key, also while it runs')
    .action(backUp);
}

async function backUp(folder: string, _options: object, command: Command): Promise<void> {
  await claimFolder(folder);
  await withSession(command, async ({ host: { store, settings } }) => {
    const key = settings.masterKey ?? (await readFile(join(settings.dataFolder, KEY_FILE)));
    await saveFolder(folder, async (draft) => {
      await store.copyInto(draft);
      await writeFile(join(draft, KEY_FILE), key, { mode: 0o600, flush: true });
    });
    say(`Backed up to ${folder}. It holds the master key: whoever has it can read everything.`);
    say(
      settings.databaseUrl
        ? 'To go back, load holdall.dump with pg_restore, and start Holdall with that key.'
        : 'To go back, stop Holdall and use a copy of it as the data folder.',
    );
  });
}
