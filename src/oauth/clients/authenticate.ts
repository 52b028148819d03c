import querystring from 'node:querystring';
import { hashSecret } from '../../keys/random.ts';
import type { OAuthClient } from '../../store/host/oauth-clients.ts';
import { OAuthError } from '../errors.ts';
import type { Parameters } from '../parameters.ts';
import { readAssertion } from './assertions.ts';
import type { ClientDirectory } from './directory.ts';

interface Presented {
  origin: string;
  address: string;
  parameters: Parameters;
  authorization: string | undefined;
}

/** Takes a secret from the header or the body, whichever way the client said it would send it. */
export async function authenticateClient(
  clients: ClientDirectory,
  { origin, address, parameters, authorization }: Presented,
): Promise<OAuthClient> {
  const basic = readBasic(authorization);
  const assertion = readAssertion(parameters);
  const id = theOneId([basic?.id, parameters.optional('client_id'), assertion?.clientId]);
  const client = await clients.find(id, address);

  if (assertion) {
    await clients.assertions.verify(client, assertion, origin, address);
  } else if (!client.isPublic) {
    checkSecret(client, basic?.secret || parameters.optional('client_secret') || '');
  }
  return client;
}

function theOneId(named: (string | undefined)[]): string {
  const [id, another] = new Set(named.filter(Boolean));
  if (!id || another) {
    throw new OAuthError('invalid_client', 'Name one client, by client_id or HTTP Basic.');
  }
  return id;
}

function checkSecret({ secretHash }: OAuthClient, secret: string): void {
  if (secretHash === null) {
    throw new OAuthError('invalid_client', 'This client must send a client_assertion.');
  }
  // Hashes are compared, so the time that it takes tells nothing about the secret.
  if (secretHash !== hashSecret(secret)) {
    throw new OAuthError('invalid_client', 'The client secret is missing or wrong.');
  }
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
