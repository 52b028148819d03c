import { BlockList, isIP } from 'node:net';
import { SetupError } from '../pcp/errors.ts';

/** How this host is reached. */
export interface NetworkSettings {
  /** The origin at which others reach this host, without a trailing slash. */
  publicUrl?: string;
  /** Further origins that lead to this host. */
  alternateUrls: string[];
  /** Browser-based clients that may call the MCP endpoint. */
  allowedOrigins: string[];
  /** Absent for both loopback addresses. */
  listenAddress?: string;
  /** The peers whose `X-Forwarded-*` headers are believed. */
  trustedProxies?: BlockList;
  /** The operator's word that plain HTTP only ever travels between us and a proxy. */
  proxyEndsTls: boolean;
  tlsCertFile?: string;
  tlsKeyFile?: string;
}

export const DEFAULT_PORT = 7420;

const LOOPBACK_RANGES = ['127.0.0.0/8', '::1'];
/** Made on first use: Node takes 5 ms over its first IPv6 address, and `stdio` needs none. */
let loopback: BlockList | undefined;

/** Every origin at which this host is said to be reached, the main one first (PCP §9.8). */
export function publicOrigins({ publicUrl, alternateUrls }: NetworkSettings): string[] {
  return publicUrl ? [...new Set([publicUrl, ...alternateUrls])] : [];
}

export function isWithin(ranges: BlockList, address: string): boolean {
  const version = isIP(address);
  return version !== 0 && ranges.check(address, version === 4 ? 'ipv4' : 'ipv6');
}

/** Takes an address, or a URL's host name. */
export function isLoopback(name: string): boolean {
  loopback ??= toAddressRanges(LOOPBACK_RANGES, 'loopback');
  return name === 'localhost' || isWithin(loopback, withoutBrackets(name));
}

export function isLoopbackOrigin(origin: string): boolean {
  return isLoopback(new URL(origin).hostname);
}

export function toListenAddress(text: string, name: string): string {
  const address = withoutBrackets(text);
  if (!isIP(address)) {
    throw new SetupError(`${name} takes an IP address with no port, such as 0.0.0.0 or ::.`);
  }
  return address;
}

export function toAddressRanges(entries: readonly string[], name: string): BlockList {
  const ranges = new BlockList();
  for (const entry of entries.flatMap((word) => (word === 'loopback' ? LOOPBACK_RANGES : word))) {
    const [, address = '', prefix] = /^([^/]+)(?:\/(\d+))?$/.exec(entry) ?? [];
    const version = isIP(address);
    const width = version === 4 ? 32 : 128;
    const bits = Number(prefix ?? width);
    // A range of no bits is everyone, who could then claim any address.
    if (!version || bits < 1 || bits > width) {
      throw new SetupError(
        `${name} takes IP addresses, ranges such as 10.0.0.0/8, or the word loopback.`,
      );
    }
    ranges.addSubnet(address, bits, version === 4 ? 'ipv4' : 'ipv6');
  }
  return ranges;
}

function withoutBrackets(name: string): string {
  return name.replace(/^\[(.*)\]$/, '$1');
}

/** Where a server with these settings is reached, for a process that has no request to go by. */
export function originOf({ publicUrl, tlsCertFile }: NetworkSettings, port: number): string {
  return publicUrl ?? `${tlsCertFile ? 'https' : 'http'}://localhost:${port}`;
}
