import { joinRights, type Right, splitRights } from '../../pcp/rights.ts';
import type { Sql } from '../database/database.ts';
import { lastsBeyond } from '../database/expiry.ts';
import { identityOf } from '../keys/identities.ts';
import { toFlag } from '../tables/flag.ts';
import type { ContextBinding } from './binding.ts';
import { unlessDamaged } from './damage.ts';
import { isPublished } from './staged.ts';

export interface Partition {
  name: string;
  /** The member who made it for themselves, and may manage it as the controller does. */
  owner: string | null;
  label?: string;
  description?: string;
  /** The person who chose to have its faded pages archived. */
  archivesFor?: string;
}

export interface AccessEntry {
  partition: string;
  principal: string;
  rights: Right[];
}

/** Every partition, whoever asks: an operation shows only those that its caller has rights on. */
export class PartitionRecords {
  constructor(
    private readonly sql: Sql,
    private readonly binding: ContextBinding,
  ) {}

  /** By name. Without labels that are damaged, or for a caller who is locked out of content. */
  async all(): Promise<Partition[]> {
    const { contextId, keys } = this.binding;
    const rows = await this.sql
      .selectFrom('partitions')
      .select(['name', 'owner', 'sealed'])
      .where('context_id', '=', contextId)
      .where('removed_at', 'is', null)
      .execute();
    const partitions = rows.map(({ name, owner, sealed }) => ({
      ...(sealed &&
        !keys.lockedBecause &&
        unlessDamaged(() => keys.openJson<Partition>(identityOf.partition(name), sealed))),
      name,
      owner,
    }));
    return partitions.sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  async save({ name, owner, label, description, archivesFor }: Partition): Promise<void> {
    const { contextId, keys, now } = this.binding;
    const sealed = keys.sealJson(identityOf.partition(name), { label, description, archivesFor });
    const state = { owner, sealed, may_archive: toFlag(Boolean(archivesFor)) };
    await this.sql
      .insertInto('partitions')
      .values({ context_id: contextId, name, created_at: now, ...state })
      .onConflict((conflict) =>
        conflict.columns(['context_id', 'name']).doUpdateSet({ ...state, removed_at: null }),
      )
      .execute();
  }

  /** Whether a current or proposed page is in it, visible to this caller or not. */
  async holdsPages(name: string): Promise<boolean> {
    const { contextId, now } = this.binding;
    const row = await this.sql
      .selectFrom('pages')
      .select('key')
      .where((eb) => eb.and({ context_id: contextId, partition: name }))
      .where(isPublished(contextId))
      .where('deleted_at', 'is', null)
      .where('review_state', '!=', 'rejected')
      .where(lastsBeyond(now))
      .limit(1)
      .executeTakeFirst();
    return row !== undefined;
  }

  async remove(name: string): Promise<void> {
    const { contextId: context_id, now } = this.binding;
    await this.sql
      .updateTable('partitions')
      .set({ removed_at: now, owner: null, sealed: null, may_archive: 0 })
      .where((eb) => eb.and({ context_id, name }))
      .execute();
    await this.sql
      .deleteFrom('partition_access')
      .where((eb) => eb.and({ context_id, partition: name }))
      .execute();
  }

  async access(): Promise<AccessEntry[]> {
    const rows = await this.sql
      .selectFrom('partition_access')
      .select(['partition', 'principal', 'rights'])
      .where('context_id', '=', this.binding.contextId)
      .execute();
    return rows.map((row) => ({ ...row, rights: splitRights(row.rights) }));
  }

  /** With no rights, the principal leaves the access list. */
  async setAccess({ partition, principal, rights }: AccessEntry): Promise<void> {
    const entry = { context_id: this.binding.contextId, partition, principal };
    await this.sql
      .deleteFrom('partition_access')
      .where((eb) => eb.and(entry))
      .execute();
    if (rights.length > 0) {
      await this.sql
        .insertInto('partition_access')
        .values({ ...entry, rights: joinRights(rights) })
        .execute();
    }
  }
}
