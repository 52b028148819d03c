import { type ContextKind, type Feature, splitFeatures } from '../../pcp/names.ts';
import type { Sql } from '../database/database.ts';
import type { ContextBinding } from './binding.ts';

export interface Control {
  controller: string;
  /** The member to whom the controller has offered the context. */
  successor: string | null;
  /** Set where that member would take it over for an organization. */
  successorOrganization: string | null;
}

/** Who controls the context. Inside a commit it is read under the lock, unlike a caller's copy. */
export class ControlRecords {
  constructor(
    private readonly sql: Sql,
    private readonly binding: ContextBinding,
  ) {}

  current(): Promise<Control> {
    return this.sql
      .selectFrom('contexts')
      .select(['controller', 'successor', 'successor_organization as successorOrganization'])
      .where('id', '=', this.binding.contextId)
      .executeTakeFirstOrThrow();
  }

  async outline(): Promise<{ kind: ContextKind; controller: string; features: Feature[] }> {
    const row = await this.sql
      .selectFrom('contexts')
      .select(['kind', 'controller', 'features'])
      .where('id', '=', this.binding.contextId)
      .executeTakeFirstOrThrow();
    return { ...row, features: splitFeatures(row.features) };
  }

  async save({ controller, successor, successorOrganization }: Control): Promise<void> {
    await this.#update()
      .set({ controller, successor, successor_organization: successorOrganization })
      .execute();
  }

  async setSuspended(isSuspended: boolean): Promise<void> {
    await this.#update()
      .set({ suspended_at: isSuspended ? this.binding.now : null })
      .execute();
  }

  #update() {
    return this.sql.updateTable('contexts').where('id', '=', this.binding.contextId);
  }
}
