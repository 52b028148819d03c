import type { Command } from 'commander';
import { listPinned, pinPage } from '../../graph/pins.ts';
import { explainPage } from '../../graph/retention/explain.ts';
import { type JsonOption, jsonOption } from '../options.ts';
import { print, printJson, printListing, say, table } from '../output.ts';
import { atPage, printReceipt } from '../page-reference.ts';
import { type Session, withSession } from '../session.ts';

export function addKeepingCommands(program: Command): void {
  program
    .command('pin [path-or-id]')
    .description('keep a page from fading, or list the pinned pages')
    .addOption(jsonOption())
    .action((reference: string | undefined, options: JsonOption, command: Command) =>
      withSession(command, (session) =>
        reference === undefined
          ? listPins(session, options)
          : pin(session, reference, true, options),
      ),
    );

  program
    .command('unpin <path-or-id>')
    .description('let a page fade again')
    .addOption(jsonOption())
    .action((reference: string, options: JsonOption, command: Command) =>
      withSession(command, (session) => pin(session, reference, false, options)),
    );

  program
    .command('explain <path-or-id>')
    .description("show a page's retention score, and what depends on the page")
    .addOption(jsonOption())
    .action((reference: string, options: JsonOption, command: Command) =>
      withSession(command, (session) => explain(session, reference, options)),
    );
}

async function pin(
  session: Session,
  reference: string,
  pinned: boolean,
  options: JsonOption,
): Promise<void> {
  const receipt = await atPage(session, reference, (page) =>
    session.run(pinPage, { ...page, pinned }),
  );
  await printReceipt(receipt, options, pinned ? 'pinned' : 'no longer pinned');
}

async function listPins({ run }: Session, options: JsonOption): Promise<void> {
  const pinned = await run(listPinned);
  await printListing(options, {
    json: pinned,
    heading: ['PATH', 'TITLE'],
    rows: pinned.pages.map(({ path, title }) => [path, title]),
    whenEmpty: 'No page is pinned.',
  });
  if (pinned.total > pinned.pages.length) {
    say(`These are the latest of ${pinned.total}.`);
  }
}

async function explain(session: Session, reference: string, { json }: JsonOption): Promise<void> {
  const explanation = await atPage(session, reference, (page) => session.run(explainPage, page));
  if (json) {
    return printJson(explanation);
  }
  const { score, state, parts, dependents, total_dependents } = explanation;
  const rows = Object.entries(parts).map(([name, { value, weight, because }]) => [
    name,
    `${value.toFixed(2)} × ${weight}`,
    because,
  ]);
  await print(table([['retention', score.toFixed(2), state], ...rows]));
  if (total_dependents > 0) {
    await print(`\nPages that depend on it: ${total_dependents}\n${dependents.join('\n')}`);
  }
}
