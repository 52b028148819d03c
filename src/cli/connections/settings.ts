import type { Command } from 'commander';
import { DEFAULT_TIMEOUT_SECONDS, MAX_TIMEOUT_SECONDS } from '../../connections/time-limit.ts';
import { UsageError } from '../failure.ts';
import { wholeNumber } from '../options.ts';
import { readText } from '../text-input.ts';

export interface SettingOptions {
  label?: string;
  timeout?: number;
  writable?: boolean;
  header?: string[];
  env?: string[];
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function withSettingOptions(command: Command): Command {
  return command
    .option('--label <text>', 'a name for people')
    .option(
      '--timeout <seconds>',
      `how long a call may take (default: ${DEFAULT_TIMEOUT_SECONDS})`,
      wholeNumber(1, MAX_TIMEOUT_SECONDS),
    )
    .option('--writable', 'for a folder: offer ID_write too')
    .option('--header <name[: value]>', 'for a URL; a missing value is read from stdin', collect)
    .option('--env <name[=value]>', "for a command; a missing value is this shell's", collect);
}

/** A value can be left out, which keeps it from the shell's history and the list of processes. */
export async function readSettingOptions(options: SettingOptions) {
  const { label, timeout, writable, header, env } = options;
  const headers: Record<string, string> = {};
  for (const text of header ?? []) {
    const [name, value] = splitAt(':', text);
    headers[name] = (value ?? (await readText(undefined))).trim();
  }
  return {
    label,
    timeout_seconds: timeout,
    writable,
    headers: header && headers,
    env: env && Object.fromEntries(env.map(readVariable)),
  };
}

function readVariable(text: string): [string, string] {
  const [name, value = process.env[name]] = splitAt('=', text);
  if (value === undefined) {
    throw new UsageError('an --env names a variable that is not set. Export it, or add =VALUE.');
  }
  return [name, value];
}

function splitAt(mark: string, text: string): [string, string | undefined] {
  const index = text.indexOf(mark);
  return index < 0 ? [text, undefined] : [text.slice(0, index), text.slice(index + 1)];
}
