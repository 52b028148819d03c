import type { Sql } from '../database/database.ts';
import { HostKeys } from '../keys/host-keys.ts';
import { KeySlots } from '../keys/slots.ts';
import { AccountDirectory } from './accounts.ts';
import { AdmissionRecords } from './admissions.ts';
import { ContextRemoval } from './context-removal.ts';
import { ContextDirectory } from './contexts.ts';
import { DueContexts } from './due-contexts.ts';
import { EnrolmentLinks } from './enrolment-links.ts';
import { HeldPlaces } from './held-places.ts';
import { HostValues } from './host-values.ts';
import { OAuthClients } from './oauth-clients.ts';
import { CredentialDirectory } from './oauth-credentials.ts';
import { PageUseChanges } from './page-uses.ts';
import { PasskeyDirectory } from './passkeys.ts';
import { ProviderDirectory } from './providers.ts';
import { RateCounts } from './rate-counts.ts';
import { VectorModels } from './vector-models.ts';

/** Everything that is looked up before a request has a context. None of it is content. */
export class HostRecords {
  constructor(private readonly sql: Sql) {}

  get values(): HostValues {
    return new HostValues(this.sql);
  }

  get contexts(): ContextDirectory {
    return new ContextDirectory(this.sql);
  }

  get contextRemoval(): ContextRemoval {
    return new ContextRemoval(this.sql);
  }

  get dueContexts(): DueContexts {
    return new DueContexts(this.sql);
  }

  get rateCounts(): RateCounts {
    return new RateCounts(this.sql);
  }

  get heldPlaces(): HeldPlaces {
    return new HeldPlaces(this.sql);
  }

  get hostKeys(): HostKeys {
    return new HostKeys(this.sql);
  }

  keySlots(contextId: string, now: number): KeySlots {
    return new KeySlots(this.sql, contextId, now);
  }

  get admissions(): AdmissionRecords {
    return new AdmissionRecords(this.sql);
  }

  get vectorModels(): VectorModels {
    return new VectorModels(this.sql);
  }

  get accounts(): AccountDirectory {
    return new AccountDirectory(this.sql);
  }

  get providers(): ProviderDirectory {
    return new ProviderDirectory(this.sql);
  }

  get passkeys(): PasskeyDirectory {
    return new PasskeyDirectory(this.sql);
  }

  get pageUses(): PageUseChanges {
    return new PageUseChanges(this.sql);
  }

  get enrolmentLinks(): EnrolmentLinks {
    return new EnrolmentLinks(this.sql);
  }

  get oauthClients(): OAuthClients {
    return new OAuthClients(this.sql);
  }

  get oauthCredentials(): CredentialDirectory {
    return new CredentialDirectory(this.sql);
  }
}
