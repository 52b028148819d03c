import querystring from 'node:querystring';
import type { Host } from '../../host/host.ts';
import { hashSecret } from '../../keys/random.ts';
import type { OAuthClient } from '../../store/host/oauth-clients.ts';
import { OAuthError } from '../errors.ts';
import type { Parameters } from '../parameters.ts';
import { findClient } from './find.ts';

/** Takes a secret from the header or the body, whichever way the client said it would send it. */
export async function authenticateClient(
  host: Host,
  parameters: Parameters,
  authorization: string | undefined,
): Promise<OAuthClient> {
  const basic = readBasic(authorization);
  const postedId = parameters.optional('client_id');
  const id = basic?.id ?? postedId;
  if (!id || (postedId && postedId !== id)) {
    throw new OAuthError('invalid_client', 'Name one client, by client_id or HTTP Basic.');
  }

  const client = await findClient(host, id);
  const secret = basic?.secret || parameters.optional('client_secret') || '';
  // Hashes are compared, so the time that it takes tells nothing about the secret.
  if (client.secretHash !== null && client.secretHash !== hashSecret(secret)) {
    throw new OAuthError('invalid_client', 'The client secret is missing or wrong.');
  }
  return client;
}

/** RFC 6749 §2.3.1: both halves are form-encoded before they are joined. */
function readBasic(header: string | undefined): { id: string; secret: string } | undefined {
  const [, encoded] = /^Basic +(\S+)$/i.exec(header ?? '') ?? [];
  if (!encoded) {
    return undefined;
  }
  const [id = '', ...rest] = Buffer.from(encoded, 'base64').toString().split(':');
  return { id: querystring.unescape(id), secret: querystring.unescape(rest.join(':')) };
}
