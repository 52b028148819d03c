import type { Host } from '../../host/host.ts';
import { objectIdSchema } from '../../pcp/names.ts';
import type { OAuthClient } from '../../store/host/oauth-clients.ts';
import { OAuthError } from '../errors.ts';
import { RemoteDocuments } from '../remote/documents.ts';
import { Assertions } from './assertions.ts';
import { clientDocument, type DescribedClient, isDocumentUrl } from './document.ts';

/** Finds a client by its id, in the database or at the URL that the id is. */
export class ClientDirectory {
  readonly assertions: Assertions;
  readonly #documents: RemoteDocuments<DescribedClient>;

  constructor(private readonly host: Host) {
    this.assertions = new Assertions(host);
    this.#documents = new RemoteDocuments(host, clientDocument);
  }

  find(id: string, address: string): Promise<OAuthClient> {
    return id.includes('://') ? this.#described(id, address) : this.#registered(id);
  }

  async #described(url: string, address: string): Promise<OAuthClient> {
    if (!this.host.settings.clientDocuments) {
      throw new OAuthError('invalid_client', 'This host takes no URL as client_id. Register.');
    }
    if (!isDocumentUrl(url)) {
      throw new OAuthError(
        'invalid_client',
        'A URL as client_id must be https, in its normal spelling, with a host name and a path, ' +
          'and without a fragment or user name.',
      );
    }
    const wasApproved = await this.host.store.host.oauthClients.everHadGrant(url);
    return { ...(await this.#documents.get(url, { wasApproved, address })), wasApproved };
  }

  async #registered(id: string): Promise<OAuthClient> {
    const isWellFormed = objectIdSchema.safeParse(id).success;
    const client = isWellFormed && (await this.host.store.host.oauthClients.byId(id));
    if (!client) {
      throw new OAuthError('invalid_client', 'No client has this client_id. Register again.');
    }
    return client;
  }
}
