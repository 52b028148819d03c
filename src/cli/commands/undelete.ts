import type { Command } from 'commander';
import { restorePage } from '../../memory/restore-page.ts';
import { type JsonOption, jsonOption } from '../options.ts';
import { printReceipt } from '../page-reference.ts';
import { withSession } from '../session.ts';

export function addUndeleteCommand(program: Command): void {
  program
    .command('undelete <id>')
    .description('bring back a deleted page; `list --deleted` gives the ids')
    .option('--to <path>', 'a new path, if its own has been taken')
    .addOption(jsonOption())
    .action((id: string, options: JsonOption & { to?: string }, command: Command) =>
      withSession(command, async ({ run }) => {
        await printReceipt(await run(restorePage, { id, to: options.to }), options);
      }),
    );
}
