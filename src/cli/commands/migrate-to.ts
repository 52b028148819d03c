import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import { checkMasterKey, MASTER_KEY_FILE } from '../../host/master-key.ts';
import { readSettings, type Settings, sqliteFileOf } from '../../host/settings.ts';
import { confirm } from '../confirm.ts';
import { UsageError } from '../failure.ts';
import { say } from '../output.ts';
import { progressLine } from '../progress-line.ts';
import { withSession } from '../session.ts';
import { describeDatabase } from '../storage.ts';

export function addMigrateToCommand(program: Command): void {
  program
    .command('migrate-to [url]')
    .description('move the whole host from SQLite to an empty PostgreSQL database')
    .option('--undo', 'go back to this data folder, as it was at the move')
    .action((url: string | undefined, { undo }: { undo?: boolean }, command: Command) => {
      if (undo ? url !== undefined : !/^postgres(ql)?:\/\//.test(url ?? '')) {
        throw new UsageError('give either a URL that starts with postgres://, or --undo.');
      }
      return url ? move(settingsOnSqlite(), url, command) : goBack(settingsOnSqlite(), command);
    });
}

/** Before a session, which would start a new host wherever the settings point. */
function settingsOnSqlite(): Settings {
  const settings = readSettings(process.env);
  if (settings.databaseUrl) {
    throw new UsageError('this acts on the SQLite database. Run it without HOLDALL_DATABASE_URL.');
  }
  if (!existsSync(sqliteFileOf(settings))) {
    throw new UsageError(`${settings.dataFolder} holds no database. Check HOLDALL_DATA.`);
  }
  return settings;
}

async function move(settings: Settings, postgresUrl: string, command: Command): Promise<void> {
  // Opening the host brings its format up to date, and proves that the master key is at hand.
  await withSession(command, async () => {});
  const destination = describeDatabase({ ...settings, databaseUrl: postgresUrl });
  await confirm(command, `Holdall stops answering until it is started on ${destination}.`);

  const { moveHost } = await import('../../store/move/move-host.ts');
  const sqliteFile = sqliteFileOf(settings);
  const moved = await moveHost({ sqliteFile, postgresUrl, destination, progress: progressLine() });
  const masterKey = settings.masterKey
    ? 'as it is now'
    : `on other machines, what ${join(settings.dataFolder, MASTER_KEY_FILE)} holds`;
  say(`Moved and verified ${moved.rows} rows in ${moved.tables} tables. Restart Holdall with:

  HOLDALL_DATABASE_URL  the URL that you gave
  HOLDALL_MASTER_KEY    ${masterKey}

Tokens and accounts keep working. Assistants that start "holdall stdio" need these settings too.
${sqliteFile} stays as the way back (holdall migrate-to --undo), until you rotate the master key.
No erasure reaches it, so delete it once all is well, with any backups folder beside it.`);
}

async function goBack(settings: Settings, command: Command): Promise<void> {
  await confirm(
    command,
    'Nothing done since the move comes back with it: writes are lost, and revoked tokens work again.',
  );
  const { undoMove } = await import('../../store/move/move-host.ts');
  const destination = await undoMove(sqliteFileOf(settings), (values) =>
    checkMasterKey(settings, values),
  );
  say(
    destination
      ? `This data folder is in use again. Stop every Holdall that runs on ${destination}.`
      : 'This host has not moved, so nothing was changed.',
  );
}
