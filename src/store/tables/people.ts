import type { Generated } from 'kysely';
import type { Flag } from './flag.ts';

/** Who is in a context, and with what rights. */
export interface PeopleTables {
  principals: {
    context_id: string;
    id: string;
    status: 'active' | 'suspended' | 'removed';
    display_name: string | null;
    is_admin: Flag;
    /** Whoever made the context. A restore can give them another id. */
    is_founder: Generated<Flag>;
    account_id: string | null;
  };

  partitions: {
    context_id: string;
    name: string;
    owner: string | null;
    created_at: number;
    /** The row stays, since versions and deleted pages may still name the partition. */
    removed_at: number | null;
    /** 0 where its faded pages are known not to be archived. */
    may_archive: Generated<Flag>;
    /** The label and the description. */
    sealed: Buffer | null;
  };

  partition_access: { context_id: string; partition: string; principal: string; rights: string };

  delegations: { context_id: string; agent: string; human: string };
}
