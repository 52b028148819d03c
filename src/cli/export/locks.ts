import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { type Locks, lockWith } from '../../portability/export/encryption.ts';
import { UsageError } from '../failure.ts';

export interface LockOptions {
  passphrase?: boolean;
  recipient?: string[];
  encryptHealth?: boolean;
}

export async function locksOf(options: LockOptions): Promise<Locks> {
  const { passphrase, recipient, encryptHealth } = options;
  if (!passphrase && !recipient) {
    if (encryptHealth) {
      throw new UsageError('--encrypt-health needs a key: add --passphrase or --recipient.');
    }
    return {};
  }
  const lock = await lockWith(
    recipient ? { recipients: recipient } : { passphrase: await newPassphrase() },
  );
  return encryptHealth ? { healthLock: lock } : { lock };
}

async function newPassphrase(): Promise<string> {
  if (process.env.HOLDALL_PASSPHRASE) {
    return process.env.HOLDALL_PASSPHRASE;
  }
  if (!process.stdin.isTTY) {
    throw new UsageError('there is no terminal to ask for a passphrase. Set HOLDALL_PASSPHRASE.');
  }
  const passphrase = await askUnseen('Passphrase: ');
  if (!passphrase || passphrase !== (await askUnseen('Once more: '))) {
    throw new UsageError('the passphrase was empty, or not the same twice. Nothing was exported.');
  }
  return passphrase;
}

async function askUnseen(question: string): Promise<string> {
  const output = new Writable({ write: (_chunk, _encoding, done) => done() });
  const terminal = createInterface({ input: process.stdin, output, terminal: true });
  process.stderr.write(question);
  const answer = await new Promise<string>((resolve) => {
    terminal.once('close', () => resolve('')).once('line', resolve);
  });
  terminal.close();
  process.stderr.write('\n');
  return answer;
}
