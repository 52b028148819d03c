import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { UsageError } from './failure.ts';

/** An archive's secret may differ from that of the context which the same command opens. */
export function archiveVariable(): string {
  const own = 'HOLDALL_ARCHIVE_PASSPHRASE';
  return process.env[own] ? own : 'HOLDALL_PASSPHRASE';
}

/** From the setting `variable`, or else typed unseen. Undefined with neither that nor a terminal. */
export async function askPassphrase(
  question: string,
  variable = 'HOLDALL_PASSPHRASE',
): Promise<string | undefined> {
  if (process.env[variable] || !process.stdin.isTTY) {
    return process.env[variable] || undefined;
  }
  const noEcho = new Writable({ write: (_chunk, _encoding, done) => done() });
  const terminal = createInterface({ input: process.stdin, output: noEcho, terminal: true });
  process.stderr.write(`${question}: `);
  const answer = await new Promise<string | undefined>((resolve) => {
    terminal.once('close', () => resolve(undefined));
    terminal.once('line', resolve);
  });
  terminal.close();
  process.stderr.write('\n');
  return answer;
}

export async function requirePassphrase(
  question: string,
  variable = 'HOLDALL_PASSPHRASE',
): Promise<string> {
  const passphrase = await askPassphrase(question, variable);
  if (!passphrase) {
    throw new UsageError(`this needs a passphrase. Run it in a terminal, or set ${variable}.`);
  }
  return passphrase;
}

/** Asks twice, since a slip in a new one would lock its owner out. */
export async function choosePassphrase(variable = 'HOLDALL_PASSPHRASE'): Promise<string> {
  const passphrase = await requirePassphrase('Choose a passphrase', variable);
  if (passphrase !== (await askPassphrase('Repeat it', variable))) {
    throw new UsageError('the two passphrases differ, so nothing was changed.');
  }
  return passphrase;
}
