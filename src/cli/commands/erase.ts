import type { Command } from 'commander';
import type { ErasureReceipt, StoreCounts } from '../../pcp/erasure-receipt.ts';
import {
  createContextErasure,
  createErasure,
  type ErasureOutcome,
  listErasures,
  verifyErasure,
} from '../../portability/erasure/operations.ts';
import { confirm } from '../confirm.ts';
import { UsageError } from '../failure.ts';
import { type JsonOption, jsonOption } from '../options.ts';
import { localTime, print, printJson, printListing, say, table } from '../output.ts';
import { withSession } from '../session.ts';

interface Options extends JsonOption {
  dryRun?: boolean;
  keepDerived?: boolean;
}

export function addEraseCommand(program: Command): void {
  const erase = program.command('erase').description('remove data for good, with a receipt');

  function addKind(
    usage: string,
    description: string,
    toRequest: (words: string[]) => object,
  ): void {
    erase
      .command(usage)
      .description(description)
      .option('--dry-run', 'count what would go, and delete nothing')
      .option('--keep-derived', 'keep pages that were derived from the erased ones')
      .addOption(jsonOption())
      .action((words: string | string[], options: Options, command: Command) =>
        run(toRequest([words].flat()), options, command),
      );
  }

  addKind('subject <phrase...>', 'everything that holds a phrase', (words) => ({
    subject: words.join(' '),
  }));
  addKind('pages <path...>', 'the pages at these paths, deleted ones too', (paths) => ({ paths }));
  addKind('ids <id...>', 'the pages with these ids', (ids) => ({ ids }));
  addKind('member <id>', 'what a removed member wrote or had written', ([id = '']) => ({
    principal: id.includes(':') ? id : `human:${id}`,
  }));

  erase
    .command('context')
    .description('the whole context, with its grants and its access log')
    .option('--dry-run', 'count what would go, and delete nothing')
    .addOption(jsonOption())
    .action((options: Options, command: Command) =>
      withSession(command, (session) => {
        const { handle } = session.context;
        const perform = (dry_run: boolean) =>
          session.run(createContextErasure, { handle, dry_run });
        return previewAndErase(perform, `the context ${handle}: `, options, command);
      }),
    );

  erase.command('receipts').description('list past erasures').addOption(jsonOption()).action(list);
  erase
    .command('verify <receipt> <phrase...>')
    .description('tell whether a receipt is for this subject')
    .action(verify);
}

function run(target: object, options: Options, command: Command): Promise<void> {
  return withSession(command, (session) => {
    const perform = (dry_run: boolean) =>
      session.run(createErasure, { ...target, include_derived: !options.keepDerived, dry_run });
    return previewAndErase(perform, '', options, command);
  });
}

async function previewAndErase(
  perform: (isDryRun: boolean) => Promise<ErasureOutcome>,
  lead: string,
  options: Options,
  command: Command,
): Promise<void> {
  const preview = await perform(true);
  const what = lead + describe(preview.would_erase ?? {});
  if (options.dryRun) {
    return options.json ? printJson(preview) : print(`Would erase ${what}.\n${listPages(preview)}`);
  }
  // With --yes nobody is asked, and a script's log must not keep what is about to be erased.
  if (preview.pages?.length && process.stdin.isTTY && !command.optsWithGlobals().yes) {
    say(listPages(preview));
  }
  await confirm(command, `This erases ${what}, and every held export. There is no undo.`);

  const { receipt, notes } = await perform(false);
  return receipt && report(receipt, notes, options);
}

function listPages({ pages = [], would_erase: counts = {} }: ErasureOutcome): string {
  const rows = pages.map(({ path, title }) => ['', path, title]);
  const unnamed = (counts.pages ?? 0) + (counts.derived ?? 0) - pages.length;
  return table(pages.length > 0 && unnamed > 0 ? [...rows, ['', `and ${unnamed} more`]] : rows);
}

async function report(
  receipt: ErasureReceipt,
  notes: readonly string[],
  options: JsonOption,
): Promise<void> {
  await (options.json
    ? printJson(receipt)
    : print(`Erased ${describe(receipt.counts)}. Receipt: ${receipt.id}`));
  const unfinished = receipt.propagation?.filter(({ status }) => status !== 'ok') ?? [];
  for (const line of [...unfinished.map(({ store, detail }) => `${store}: ${detail}`), ...notes]) {
    say(line);
  }
  if (receipt.status === 'residue_found') {
    throw new UsageError(
      `still there: ${describe(receipt.residue)}. Change those by hand, or run this again.`,
    );
  }
}

function describe(counts: StoreCounts): string {
  const found = Object.entries(counts).filter(([, count]) => count > 0);
  return found.map(([store, count]) => `${store} (${count})`).join(', ') || 'nothing';
}

function list(options: JsonOption, command: Command): Promise<void> {
  return withSession(command, async (session) => {
    const json = await session.run(listErasures);
    await printListing(options, {
      json,
      heading: ['ID', 'WHEN', 'KIND', 'STATUS', 'ERASED'],
      rows: json.receipts.map(({ id, requested_at, kind, status, counts }) => [
        id,
        localTime(requested_at),
        kind,
        status,
        describe(counts),
      ]),
      whenEmpty: 'Nothing has been erased.',
    });
  });
}

function verify(id: string, words: string[], _options: object, command: Command): Promise<void> {
  return withSession(command, async (session) => {
    const { match } = await session.run(verifyErasure, { id, subject: words.join(' ') });
    await print(
      match ? 'That receipt is for this subject.' : 'That receipt is not for this subject.',
    );
  });
}
