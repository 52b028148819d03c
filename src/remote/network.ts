import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { Agent } from 'node:https';
import ipaddr from 'ipaddr.js';

/** Where a URL that a stranger supplied may lead. */
export interface Network {
  resolve(hostname: string): Promise<LookupAddress[]>;
  allows(address: string): boolean;
  agent: Agent;
}

const GLOBAL_IPV6 = ipaddr.IPv6.parseCIDR('2000::/3');

/** Also false for the IPv6 forms that wrap an IPv4 address, whatever they wrap. */
export function isPublicAddress(text: string): boolean {
  if (!ipaddr.isValid(text)) {
    return false;
  }
  const address = ipaddr.parse(text);
  const isAssigned = address instanceof ipaddr.IPv4 || address.match(GLOBAL_IPV6);
  return isAssigned && address.range() === 'unicast';
}

export const internet: Network = {
  resolve: (hostname) => lookup(hostname, { all: true }),
  allows: isPublicAddress,
  // The global agent may reuse others' sockets or go through a proxy, and either skips the check.
  agent: new Agent({ keepAlive: false }),
};
