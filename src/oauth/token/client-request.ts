import type { Host } from '../../host/host.ts';
import type { OAuthClient } from '../../store/host/oauth-clients.ts';
import type { Parameters } from '../parameters.ts';

/** A request to the token or revocation endpoint, from a client that has authenticated. */
export interface ClientRequest {
  host: Host;
  origin: string;
  client: OAuthClient;
  parameters: Parameters;
}
