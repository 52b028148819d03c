import {
  isLoopback,
  isLoopbackOrigin,
  type NetworkSettings,
  publicOrigins,
} from '../host/network-settings.ts';
import { SetupError } from '../pcp/errors.ts';

/** Refuses, before anything is bound, to let tokens cross a network unencrypted (PCP §3.1). */
export function checkExposure(settings: NetworkSettings, address: string | undefined): void {
  const { publicUrl, alternateUrls, proxyEndsTls, tlsCertFile, tlsKeyFile } = settings;
  const isExposed = address !== undefined && !isLoopback(address);

  if (isExposed && !tlsCertFile && !tlsKeyFile && !proxyEndsTls) {
    throw new SetupError(
      `Holdall will not serve plain HTTP on ${address}. Set HOLDALL_TLS_CERT and ` +
        'HOLDALL_TLS_KEY, or HOLDALL_PROXY_ENDS_TLS=on if only a TLS proxy can reach that address.',
    );
  }
  if (isExposed && !publicUrl) {
    throw new SetupError(`To listen on ${address}, set HOLDALL_URL to the URL that clients use.`);
  }
  if (alternateUrls.length > 0 && !publicUrl) {
    throw new SetupError('HOLDALL_ALTERNATE_URLS needs a main URL. Set HOLDALL_URL.');
  }

  const plain = publicOrigins(settings).find(
    (origin) => origin.startsWith('http:') && !isLoopbackOrigin(origin),
  );
  if (plain) {
    const name = plain === publicUrl ? 'HOLDALL_URL' : 'HOLDALL_ALTERNATE_URLS';
    throw new SetupError(
      `${name} has ${plain}, where passwords and tokens would travel unencrypted. Use https://.`,
    );
  }
}
