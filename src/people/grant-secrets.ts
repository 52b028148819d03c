import { entrustToGrant } from '../access/entrust.ts';
import type { Call } from '../access/operation.ts';
import { hashSecret, newSecret } from '../keys/random.ts';
import type { ContextRecords } from '../store/context/context-records.ts';
import type { Grant, NewAccessToken } from '../store/context/grants.ts';
import type { NewCredential } from '../store/context/oauth.ts';

/** Gives the token itself, which is not stored. `prefix` tells people what kind it is. */
export async function issueAccessToken(
  call: Call,
  records: ContextRecords,
  grant: Grant,
  prefix: 'pat' | 'mgt' | 'at',
  limits: Omit<NewAccessToken, 'hash'> = {},
): Promise<string> {
  const secret = newSecret(prefix);
  await records.grants.addAccessToken(grant, { ...limits, hash: hashSecret(secret) });
  const expiresAt = limits.expiresAt ?? grant.expiresAt ?? undefined;
  await entrustToGrant(call, records, grant, {
    secret,
    is: 'access_token',
    expiresAt,
  });
  return secret;
}

/** The same for an authorization code or a refresh token. */
export async function issueCredential(
  call: Call,
  records: ContextRecords,
  grant: Grant,
  credential: Omit<NewCredential, 'hash'>,
): Promise<string> {
  const secret = newSecret(credential.kind === 'code' ? 'code' : 'rt');
  await records.oauth.addCredential(grant, { ...credential, hash: hashSecret(secret) });
  const { expiresAt } = credential;
  await entrustToGrant(call, records, grant, { secret, is: 'credential', expiresAt });
  return secret;
}
