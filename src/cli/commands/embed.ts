import type { Command } from 'commander';
import { hasUserKeys } from '../../access/custody.ts';
import { embedPending } from '../../search/embed-pending.ts';
import { commandFor } from '../advice.ts';
import { say } from '../output.ts';
import { progressLine } from '../progress-line.ts';
import { type Session, withSession } from '../session.ts';

export function addEmbedCommand(program: Command): void {
  program
    .command('embed')
    .description('embed the pages that only keywords find so far; it can be stopped at any time')
    .action((_options, command: Command) =>
      withSession(command, async ({ run }) => {
        const done = await run(embedPending, {}, { progress: progressLine() });
        say(
          `Passages embedded: ${done.embedded}. Pages still waiting: ${done.pending_embeddings}.`,
        );
      }),
    );
}

/** After an import or a restore. Under `host` custody a server sees to it. */
export function adviseEmbedding({ host, context }: Session): void {
  if (hasUserKeys(context) && host.search.embedderFor(context).model) {
    say(
      `The host cannot embed these pages by itself. To do all of them now, run: ${commandFor({ host, context }, 'embed')}`,
    );
  }
}
