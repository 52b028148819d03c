import type { Command } from 'commander';
import { deletePage, purgePage } from '../../memory/delete-page.ts';
import { UNDO_DAYS } from '../../pcp/limits.ts';
import { confirm } from '../confirm.ts';
import { type JsonOption, jsonOption } from '../options.ts';
import { atPage, printReceipt } from '../page-reference.ts';
import { withSession } from '../session.ts';

interface Options extends JsonOption {
  purge?: boolean;
}

export function addDeleteCommand(program: Command): void {
  program
    .command('delete <path-or-id>')
    .description(`delete a page, which can be undone for ${UNDO_DAYS} days`)
    .option('--purge', 'remove it and its history for good; a deleted page goes by its id')
    .addOption(jsonOption())
    .action(remove);
}

async function remove(reference: string, options: Options, command: Command): Promise<void> {
  if (options.purge) {
    await confirm(command, `This removes ${reference} and its history for good.`);
  }
  await withSession(command, async ({ run }) => {
    const operation = options.purge ? purgePage : deletePage;
    const receipt = await atPage(reference, (address) => run(operation, address));
    const undo = `To undo this within ${UNDO_DAYS} days: holdall undelete ${receipt.id}`;
    await printReceipt(options.purge ? receipt : { ...receipt, notes: [undo] }, options);
  });
}
