import type { Command } from 'commander';
import type { ArchiveKeys } from '../portability/archive/archive-file.ts';
import { archiveVariable, askPassphrase } from './passphrase.ts';
import { readText } from './text-input.ts';

export interface KeyOptions {
  key?: string[];
  identity?: string[];
}

export function addKeyOptions(command: Command): Command {
  const collect = (file: string, earlier: string[] = []) => [...earlier, file];
  return command
    .option('--identity <file>', 'an age identity file; may be repeated', collect)
    .option('--key <file>', 'keys for .jwe files, in hex or as JSON; may be repeated', collect);
}

export async function readArchiveKeys(options: KeyOptions): Promise<ArchiveKeys> {
  const { parseFileKeys, parseIdentities } = await import('../portability/archive/file-keys.ts');
  const readKey = (given: string) => (/^[0-9a-f]{64}$/i.test(given) ? given : readText(given));
  const keyTexts = await Promise.all((options.key ?? []).map(readKey));
  const identityTexts = await Promise.all((options.identity ?? []).map((file) => readText(file)));
  let asked: Promise<string | undefined> | undefined;
  return {
    fileKeys: keyTexts.flatMap(parseFileKeys),
    identities: identityTexts.flatMap(parseIdentities),
    passphrase() {
      asked ??= askPassphrase("The archive's passphrase or recovery key", archiveVariable());
      return asked;
    },
  };
}
