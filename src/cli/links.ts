import { Option } from 'commander';
import type { Host } from '../host/host.ts';
import { isLoopbackOrigin, originOf } from '../host/network-settings.ts';
import { wholeNumber } from './options.ts';
import { localTime, print, say } from './output.ts';

export interface PortOption {
  port?: number;
}

export function portOption(): Option {
  const description = "without HOLDALL_URL: the server's port (default: its last)";
  return new Option('--port <number>', description).argParser(wholeNumber(1, 65_535));
}

export function linkTo(path: string, host: Host, { port }: PortOption = {}): string {
  return originOf(host.settings, port ?? host.serverPort) + path;
}

export async function printInvitation(
  { path, expires }: { path: string; expires: string },
  host: Host,
  options: PortOption,
): Promise<void> {
  const link = linkTo(path, host, options);
  await print(link);
  say(`Send it privately: it works once, for whoever holds it, until ${localTime(expires)}.`);
  if (isLoopbackOrigin(link)) {
    say(
      'It opens only on this computer. For a colleague, set HOLDALL_URL: see docs/self-hosting.md.',
    );
  }
}
