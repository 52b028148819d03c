import { Option } from 'commander';
import { isLoopbackOrigin, originOf } from '../host/network-settings.ts';
import type { Settings } from '../host/settings.ts';
import { wholeNumber } from './options.ts';
import { localTime, print, say } from './output.ts';

export interface PortOption {
  port?: number;
}

export function portOption(): Option {
  const description = "the server's port, without HOLDALL_URL";
  return new Option('--port <number>', description).argParser(wholeNumber(1, 65_535));
}

export function linkTo(path: string, settings: Settings, { port }: PortOption): string {
  return originOf(settings, port) + path;
}

export async function printInvitation(
  { path, expires }: { path: string; expires: string },
  settings: Settings,
  options: PortOption,
): Promise<void> {
  await print(linkTo(path, settings, options));
  say(`Send it privately: it works once, for whoever holds it, until ${localTime(expires)}.`);
  if (isLoopbackOrigin(originOf(settings))) {
    say(
      'It opens only on this computer. For a colleague, set HOLDALL_URL: see docs/self-hosting.md.',
    );
  }
}
