import { isLoopback, publicOrigins } from '../../host/network-settings.ts';
import type { Settings } from '../../host/settings.ts';
import type { Session } from '../session.ts';
import { type Finding, failed, noted } from './finding.ts';
import { Unreachable } from './probe.ts';
import { type Address, checkAddress } from './server-checks.ts';

const MAY_BE_OFF = 'Assistants on stdio need no server. If it runs on another port, give --port.';

/** Checks the server on this machine, then each public URL. Nothing else is ever contacted. */
export async function checkAddresses(
  { host, context }: Session,
  port?: number,
): Promise<Finding[]> {
  const base = context.id === host.firstContextId ? '/mcp' : `/c/${context.handle}`;
  const addresses = [
    ...(await localAddress(host.settings, port ?? host.serverPort)),
    ...publicOrigins(host.settings).map((origin, index) => ({
      label: index === 0 ? 'public URL' : `alternate URL ${index}`,
      origin,
      announced: origin,
    })),
  ];

  async function check(address: Address): Promise<Finding[]> {
    try {
      return await checkAddress(address, base);
    } catch (error) {
      if (!(error instanceof Unreachable)) {
        throw error;
      }
      const { label, origin } = address;
      const detail = `no answer at ${origin} (${error.message})`;
      const isOff = label === 'server' && port === undefined && error.message === 'ECONNREFUSED';
      return [isOff ? noted(label, detail, MAY_BE_OFF) : failed(label, detail, error.advice)];
    }
  }

  return (await Promise.all(addresses.map(check))).flat();
}

/** None where only the public name gets an answer: with its own certificate, or off loopback. */
async function localAddress(settings: Settings, port: number): Promise<Address[]> {
  const { authority } = await import('../../http/host-guard.ts');
  const { publicUrl, tlsCertFile, listenAddress = 'localhost' } = settings;
  const name = ['0.0.0.0', '::'].includes(listenAddress) ? 'localhost' : listenAddress;
  if (publicUrl && (tlsCertFile || !isLoopback(name))) {
    return [];
  }
  const origin = `${tlsCertFile ? 'https' : 'http'}://${authority(name, port)}`;
  return [{ label: 'server', origin, announced: publicUrl ?? origin }];
}
