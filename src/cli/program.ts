import { Command, CommanderError } from 'commander';
import { VERSION } from '../host/version.ts';
import { addBucketCommand } from './buckets/command.ts';
import { addAccountCommand } from './commands/account.ts';
import { addAddCommand } from './commands/add.ts';
import { addClientCommand } from './commands/client.ts';
import { addConsolidateCommand } from './commands/consolidate.ts';
import { addContextCommand } from './commands/context.ts';
import { addDeleteCommand } from './commands/delete.ts';
import { addEmbedCommand } from './commands/embed.ts';
import { addEraseCommand } from './commands/erase.ts';
import { addGrantsCommand } from './commands/grants.ts';
import { addImportCommand } from './commands/import.ts';
import { addListCommand } from './commands/list.ts';
import { addLogCommand } from './commands/log.ts';
import { addMemberCommand } from './commands/member.ts';
import { addMigrateToCommand } from './commands/migrate-to.ts';
import { addMoveCommand } from './commands/move.ts';
import { addProfileCommand } from './commands/profile.ts';
import { addRestoreCommand } from './commands/restore.ts';
import { addRevertCommand } from './commands/revert.ts';
import { addReviewCommand } from './commands/review.ts';
import { addSearchCommand } from './commands/search.ts';
import { addServeCommand } from './commands/serve.ts';
import { addShowCommand } from './commands/show.ts';
import { addStatusCommand } from './commands/status.ts';
import { addStdioCommand } from './commands/stdio.ts';
import { addSyncCommand } from './commands/sync.ts';
import { addTokenCommand } from './commands/token.ts';
import { addUndeleteCommand } from './commands/undelete.ts';
import { addVerifyCommand } from './commands/verify.ts';
import { addConnectCommand } from './connect/command.ts';
import { addConnectionCommand } from './connections/command.ts';
import { addDoctorCommand } from './doctor/command.ts';
import { addBackupCommand } from './export/backup.ts';
import { addExportCommand } from './export/command.ts';
import { explain } from './failure.ts';
import { addKeepingCommands } from './graph/keeping.ts';
import { addLinkCommands } from './graph/links.ts';
import { addTidyingCommands } from './graph/tidying.ts';
import { addKeysCommand } from './keys/command.ts';
import { oneLine, say } from './output.ts';
import { writeResult } from './stdout.ts';

/** In the order in which help lists them. */
const COMMANDS = [
  addServeCommand,
  addStdioCommand,
  addConnectCommand,
  addStatusCommand,
  addEmbedCommand,
  addDoctorCommand,
  addAddCommand,
  addImportCommand,
  addSyncCommand,
  addSearchCommand,
  addListCommand,
  addShowCommand,
  addMoveCommand,
  addDeleteCommand,
  addUndeleteCommand,
  addRevertCommand,
  addLinkCommands,
  addKeepingCommands,
  addTidyingCommands,
  addBucketCommand,
  addReviewCommand,
  addConsolidateCommand,
  addEraseCommand,
  addProfileCommand,
  addConnectionCommand,
  addTokenCommand,
  addKeysCommand,
  addGrantsCommand,
  addClientCommand,
  addContextCommand,
  addMemberCommand,
  addAccountCommand,
  addVerifyCommand,
  addRestoreCommand,
  addLogCommand,
  addExportCommand,
  addBackupCommand,
  addMigrateToCommand,
];

/** Runs one command line, and gives its exit code. */
export async function run(args: readonly string[]): Promise<number> {
  try {
    return await dispatch(args);
  } catch (error) {
    fail(explain(error));
    return 1;
  }
}

async function dispatch(args: readonly string[]): Promise<number> {
  let help = '';
  const program = new Command('holdall')
    .description('Your own memory for every AI assistant.')
    .version(VERSION)
    // So that `show --version 2` is not taken for the program's --version.
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({
      writeOut(text) {
        help += text;
      },
      outputError: (text) => fail(`${text.replace(/^error: /, '')} (--help lists what it takes)`),
    });
  for (const addCommand of COMMANDS) {
    addCommand(program);
  }
  addCommonOptions(program);

  try {
    await program.parseAsync(args, { from: 'user' });
    return 0;
  } catch (error) {
    if (!(error instanceof CommanderError)) {
      throw error;
    }
    await writeResult(help);
    return error.exitCode;
  }
}

function addCommonOptions(command: Command): void {
  command
    .option('--context <handle>', 'act on this context (default: the first)')
    .option('-y, --yes', 'answer any confirmation with yes');
  command.commands.forEach(addCommonOptions);
}

function fail(message: string): void {
  say(`holdall: ${oneLine(message)}`);
}
