import type { Command } from 'commander';
import { restorePage } from '../../memory/restore-page.ts';
import { confirm } from '../confirm.ts';
import { type JsonOption, jsonOption, wholeNumber } from '../options.ts';
import { atPage, printReceipt } from '../page-reference.ts';
import { withSession } from '../session.ts';

export function addRevertCommand(program: Command): void {
  program
    .command('revert')
    .description('make an earlier version current again; `show --history` lists them')
    .argument('<path-or-id>')
    .argument('<version>', '1 is the oldest', wholeNumber(1))
    .addOption(jsonOption())
    .action((reference: string, version: number, options: JsonOption, command: Command) =>
      withSession(command, async (session) => {
        const receipt = await atPage(
          session,
          reference,
          (page) => session.run(restorePage, { ...page, version }),
          (path) => confirm(command, `This reverts ${path}.`),
        );
        await printReceipt(receipt, options);
      }),
    );
}
