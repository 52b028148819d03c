import type { Command } from 'commander';
import { movePage } from '../../memory/move-page.ts';
import { type JsonOption, jsonOption } from '../options.ts';
import { atPage, printReceipt } from '../page-reference.ts';
import { withSession } from '../session.ts';

export function addMoveCommand(program: Command): void {
  program
    .command('move <path-or-id> <new-path>')
    .description('give a page another path; its id and history stay')
    .addOption(jsonOption())
    .action((reference: string, to: string, options: JsonOption, command: Command) =>
      withSession(command, async ({ run }) => {
        const receipt = await atPage(reference, (address) => run(movePage, { ...address, to }));
        await printReceipt(receipt, options);
      }),
    );
}
