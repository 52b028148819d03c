import type { Sql } from '../database/database.ts';
import { Inspection } from '../integrity/inspection.ts';
import { Repairs } from '../integrity/repairs.ts';
import { KeyRecords } from '../keys/key-records.ts';
import { AccountRecords } from './accounts.ts';
import { AuditRecords } from './audit.ts';
import type { ContextBinding } from './binding.ts';
import { ClientProgressRecords } from './client-progress.ts';
import { ConnectionRecords } from './connections.ts';
import { ConsolidationRecords } from './consolidation.ts';
import { ControlRecords } from './control.ts';
import { EnrolmentRecords } from './enrolments.ts';
import { ErasureRecords } from './erasures.ts';
import { FeatureRecords } from './features.ts';
import { FileRecords } from './files.ts';
import { GrantRecords } from './grants.ts';
import { HistoryRecords } from './history.ts';
import { Holdings } from './holdings.ts';
import { IndexRecords } from './index-records.ts';
import { InventoryRecords } from './inventory.ts';
import { ManagedGrantRecords } from './managed-grants.ts';
import { OAuthRecords } from './oauth.ts';
import { PageChanges } from './page-changes.ts';
import { PageUseRecords } from './page-uses.ts';
import { PageRecords } from './pages.ts';
import { PartitionRecords } from './partitions.ts';
import { PrincipalRecords } from './principals.ts';
import { ProfileRecords } from './profiles.ts';
import { ProposalRecords } from './proposals.ts';
import { ProviderRecords } from './provider.ts';
import { StagingRecords } from './staging.ts';
import { SyncedFolderRecords } from './synced-folders.ts';
import { TakeoverRecords } from './takeover.ts';
import { VersionRecords } from './versions.ts';

/** One context's data as one caller may see it. Every query below carries the context's id. */
export class ContextRecords {
  constructor(
    private readonly sql: Sql,
    private readonly binding: ContextBinding,
  ) {}

  get pages(): PageRecords {
    return new PageRecords(this.sql, this.binding);
  }

  get pageChanges(): PageChanges {
    return new PageChanges(this.sql, this.binding);
  }

  get keys(): KeyRecords {
    return new KeyRecords(this.sql, this.binding);
  }

  get pageUses(): PageUseRecords {
    return new PageUseRecords(this.sql, this.binding);
  }

  get versions(): VersionRecords {
    return new VersionRecords(this.sql, this.binding);
  }

  asOf(instant: number): HistoryRecords {
    return new HistoryRecords(this.sql, this.binding, instant);
  }

  get consolidation(): ConsolidationRecords {
    return new ConsolidationRecords(this.sql, this.binding);
  }

  get index(): IndexRecords {
    return new IndexRecords(this.sql, this.binding);
  }

  get proposals(): ProposalRecords {
    return new ProposalRecords(this.sql, this.binding);
  }

  get partitions(): PartitionRecords {
    return new PartitionRecords(this.sql, this.binding);
  }

  get principals(): PrincipalRecords {
    return new PrincipalRecords(this.sql, this.binding);
  }

  get control(): ControlRecords {
    return new ControlRecords(this.sql, this.binding);
  }

  get features(): FeatureRecords {
    return new FeatureRecords(this.sql, this.binding);
  }

  get files(): FileRecords {
    return new FileRecords(this.sql, this.binding);
  }

  get holdings(): Holdings {
    return new Holdings(this.sql, this.binding);
  }

  get inventory(): InventoryRecords {
    return new InventoryRecords(this.sql, this.binding);
  }

  get inspection(): Inspection {
    return new Inspection(this.sql, this.binding);
  }

  get repairs(): Repairs {
    return new Repairs(this.sql, this.binding);
  }

  get staging(): StagingRecords {
    return new StagingRecords(this.sql, this.binding);
  }

  get takeover(): TakeoverRecords {
    return new TakeoverRecords(this.sql, this.binding);
  }

  get erasures(): ErasureRecords {
    return new ErasureRecords(this.sql, this.binding);
  }

  get profiles(): ProfileRecords {
    return new ProfileRecords(this.sql, this.binding);
  }

  get connections(): ConnectionRecords {
    return new ConnectionRecords(this.sql, this.binding);
  }

  get syncedFolders(): SyncedFolderRecords {
    return new SyncedFolderRecords(this.sql, this.binding);
  }

  get grants(): GrantRecords {
    return new GrantRecords(this.sql, this.binding);
  }

  get managedGrants(): ManagedGrantRecords {
    return new ManagedGrantRecords(this.sql, this.binding);
  }

  get provider(): ProviderRecords {
    return new ProviderRecords(this.sql, this.binding);
  }

  get audit(): AuditRecords {
    return new AuditRecords(this.sql, this.binding);
  }

  get oauth(): OAuthRecords {
    return new OAuthRecords(this.sql, this.binding);
  }

  get clientProgress(): ClientProgressRecords {
    return new ClientProgressRecords(this.sql, this.binding);
  }

  get accounts(): AccountRecords {
    return new AccountRecords(this.sql, this.binding);
  }

  get enrolments(): EnrolmentRecords {
    return new EnrolmentRecords(this.sql, this.binding);
  }
}
