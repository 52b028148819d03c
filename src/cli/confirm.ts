import { createInterface } from 'node:readline';
import type { Command } from 'commander';
import { UsageError } from './failure.ts';

/** Returns only if the person agrees, at the terminal or with `--yes`. */
export async function confirm(command: Command, consequence: string): Promise<void> {
  if (command.optsWithGlobals().yes) {
    return;
  }
  if (!process.stdin.isTTY) {
    throw new UsageError(`${consequence} Add --yes to go ahead.`);
  }
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await new Promise<string>((resolve) => {
    terminal.once('close', () => resolve(''));
    terminal.question(`${consequence} Go ahead? [y/N] `, resolve);
  });
  terminal.close();
  if (!/^y(es)?$/i.test(answer.trim())) {
    throw new UsageError('nothing was changed.');
  }
}
