import type { Caller } from '../../access/caller.ts';
import type { Host } from '../../host/host.ts';
import { hashSecret } from '../../keys/random.ts';
import { PcpError } from '../../pcp/errors.ts';
import { endOwnGrant, endReplayedGrant } from '../../people/oauth-tokens.ts';
import { OAuthError } from '../errors.ts';
import type { ClientRequest } from './client-request.ts';

/** The revocation endpoint (RFC 7009). Either token ends the grant; an unknown one is no error. */
export async function revoke({ host, client, parameters }: ClientRequest): Promise<void> {
  const caller = await admitHolder(host, parameters.required('token'));
  if (!caller) {
    return;
  }
  if (caller.grant?.kind !== 'oauth' || caller.grant.clientId !== client.id) {
    throw new OAuthError('invalid_grant', 'The token was not issued to this client.');
  }
  await host.runner.run(caller, endOwnGrant, {}).catch(ignoreEndedGrant);
}

export async function revokeAfterReplay(host: Host, caller: Caller): Promise<void> {
  await host.runner.run(caller, endReplayedGrant, {}).catch(ignoreEndedGrant);
}

async function admitHolder(host: Host, token: string): Promise<Caller | undefined> {
  const { oauthCredentials } = host.store.host;
  const hash = hashSecret(token);
  const credential = await oauthCredentials.byHash(hash, host.clock());
  const grantId = credential?.grantId ?? (await oauthCredentials.grantIdOfAccessToken(hash));
  return grantId === undefined ? undefined : host.gate.byGrant(grantId, 'management');
}

/** Another request got there first. */
function ignoreEndedGrant(error: unknown): void {
  if (!(error instanceof PcpError && error.code === 'not_found')) {
    throw error;
  }
}
