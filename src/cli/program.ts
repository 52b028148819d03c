import type { Command } from 'commander';
import { addBucketCommand } from './buckets/command.ts';
import { addAccountCommand } from './commands/account.ts';
import { addAddCommand } from './commands/add.ts';
import { addClientCommand } from './commands/client.ts';
import { addConformanceCommand } from './commands/conformance.ts';
import { addConsolidateCommand } from './commands/consolidate.ts';
import { addContextCommand } from './commands/context.ts';
import { addDeleteCommand } from './commands/delete.ts';
import { addEditCommand } from './commands/edit.ts';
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
import { addKeepingCommands } from './graph/keeping.ts';
import { addLinkCommands } from './graph/links.ts';
import { addMergeCommand } from './graph/merge.ts';
import { addTidyingCommands } from './graph/tidying.ts';
import { addKeysCommand } from './keys/command.ts';

function heading(text: string): (program: Command) => void {
  return (program) => program.commandsGroup(`${text}:`);
}

/** In the order in which help lists them. */
export const COMMANDS = [
  heading('Start'),
  addServeCommand,
  addConnectCommand,
  addStdioCommand,
  addStatusCommand,
  addDoctorCommand,

  heading('Save and find'),
  addAddCommand,
  addSearchCommand,
  addListCommand,
  addShowCommand,
  addProfileCommand,

  heading('Correct and undo'),
  addEditCommand,
  addMoveCommand,
  addRevertCommand,
  addDeleteCommand,
  addUndeleteCommand,
  addEraseCommand,

  heading('Link and tidy'),
  addLinkCommands,
  addKeepingCommands,
  addTidyingCommands,
  addMergeCommand,
  addConsolidateCommand,

  heading('Choose who sees what'),
  addGrantsCommand,
  addBucketCommand,
  addReviewCommand,
  addLogCommand,
  addTokenCommand,
  addClientCommand,
  addKeysCommand,

  heading('Share with people'),
  addContextCommand,
  addMemberCommand,
  addAccountCommand,

  heading('Bring in and take out'),
  addImportCommand,
  addSyncCommand,
  addConnectionCommand,
  addExportCommand,
  addVerifyCommand,
  addRestoreCommand,

  heading('Run a server'),
  addBackupCommand,
  addEmbedCommand,
  addMigrateToCommand,
  addConformanceCommand,
];
