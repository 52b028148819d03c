import type { Command } from 'commander';
import { mergePages } from '../../graph/merge-pages.ts';
import { readPage } from '../../memory/read-page.ts';
import { confirm } from '../confirm.ts';
import { type JsonOption, jsonOption } from '../options.ts';
import { atPage, printReceipt } from '../page-reference.ts';
import { withSession } from '../session.ts';

export function addMergeCommand(program: Command): void {
  program
    .command('merge <path-or-id> <page-to-keep>')
    .description("add a page's text and tags to another, and archive it")
    .addOption(jsonOption())
    .action((reference: string, kept: string, options: JsonOption, command: Command) =>
      withSession(command, async (session) => {
        const { path: into } = await atPage(
          session,
          kept,
          (page) => session.run(readPage, page),
          (path) => confirm(command, `This adds to ${path}.`),
        );
        const receipt = await atPage(
          session,
          reference,
          (page) => session.run(mergePages, { ...page, into }),
          (path) => confirm(command, `This merges ${path} into ${into}.`),
        );
        await printReceipt(receipt, options, 'merged, and the other is archived');
      }),
    );
}
