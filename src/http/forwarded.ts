import type { IncomingMessage } from 'node:http';
import { type BlockList, isIP } from 'node:net';
import { isWithin } from '../host/network-settings.ts';

/** What a proxy says about the request that it received. */
export interface Forwarded {
  host?: string;
  protocol?: string;
  clientAddress?: string;
}

/** Empty unless the peer is a trusted proxy: anyone can send these headers. */
export function readForwarded(request: IncomingMessage, proxies: BlockList | undefined): Forwarded {
  if (!proxies || !isWithin(proxies, request.socket.remoteAddress ?? '')) {
    return {};
  }
  return {
    host: valuesOf(request, 'x-forwarded-host')[0],
    protocol: valuesOf(request, 'x-forwarded-proto')[0],
    clientAddress: clientAmong(valuesOf(request, 'x-forwarded-for'), proxies),
  };
}

function valuesOf({ headers }: IncomingMessage, name: string): string[] {
  const text = String(headers[name] ?? '').toLowerCase();
  return text.match(/[^\s,]+/g) ?? [];
}

/** Each proxy appends its peer. All before the last untrusted hop is the client's own claim. */
function clientAmong(hops: readonly string[], proxies: BlockList): string | undefined {
  const addresses = hops.map(withoutPort);
  const client = addresses.findLast((address) => !isWithin(proxies, address)) ?? addresses.at(-1);
  return client && isIP(client) ? client : undefined;
}

function withoutPort(hop: string): string {
  const [, ipv6, ipv4] = /^(?:\[(.+)\]|([\d.]+))(?::\d+)?$/.exec(hop) ?? [];
  return ipv6 ?? ipv4 ?? hop;
}
