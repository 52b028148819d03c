import { addBucketCommand } from './buckets/command.ts';
import { addAccountCommand } from './commands/account.ts';
import { addAddCommand } from './commands/add.ts';
import { addClientCommand } from './commands/client.ts';
import { addConformanceCommand } from './commands/conformance.ts';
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
import { addKeepingCommands } from './graph/keeping.ts';
import { addLinkCommands } from './graph/links.ts';
import { addTidyingCommands } from './graph/tidying.ts';
import { addKeysCommand } from './keys/command.ts';

/** In the order in which help lists them. */
export const COMMANDS = [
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
  addConformanceCommand,
];
