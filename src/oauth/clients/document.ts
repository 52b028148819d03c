import { isJsonObject } from '../../pcp/json.ts';
import { isFetchable } from '../../remote/fetch-json.ts';
import type { OAuthClient } from '../../store/host/oauth-clients.ts';
import { OAuthError } from '../errors.ts';
import type { DocumentKind } from '../remote/documents.ts';
import { type ClientMetadata, readClientMetadata, readKeys } from './client-metadata.ts';

const MAX_URL_LENGTH = 500;

export type DescribedClient = Omit<OAuthClient, 'wasApproved'>;

/** In its one normal spelling, which rules out dot segments and a host that reads two ways. */
export function isDocumentUrl(id: string): boolean {
  if (id.length > MAX_URL_LENGTH || id.includes('#') || !URL.canParse(id)) {
    return false;
  }
  const url = new URL(id);
  return url.href === id && url.pathname !== '/' && isFetchable(url);
}

/** A Client ID Metadata Document: the client's id is the URL that describes it (PCP §3.3). */
export const clientDocument: DocumentKind<DescribedClient> = {
  title: 'metadata document',
  maxBytes: 5 * 1024,
  read(json, url) {
    if (!isJsonObject(json) || json.client_id !== url) {
      throw faulty('client_id must be exactly the URL of the document.');
    }
    const { name, redirectUris, authMethod, keys } = readMetadata(json);
    if (authMethod.startsWith('client_secret_') || json.client_secret) {
      throw faulty('A public document cannot use a client secret.');
    }
    // ChatGPT's document lists every method that it can use, and it picks one for each server.
    const methods = [authMethod, json.token_endpoint_auth_methods_supported].flat();
    return {
      id: url,
      name,
      redirectUris,
      secretHash: null,
      keys: keys ?? (methods.includes('private_key_jwt') ? readKeys(json) : null),
      source: 'document',
      contextId: null,
      isPublic: methods.includes('none'),
    };
  },
};

function readMetadata(json: Record<string, unknown>): ClientMetadata {
  try {
    return readClientMetadata(json);
  } catch (error) {
    throw error instanceof OAuthError ? faulty(error.message) : error;
  }
}

function faulty(reason: string): OAuthError {
  return new OAuthError('invalid_client', `The client's metadata document is faulty. ${reason}`);
}
