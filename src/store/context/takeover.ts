import type { ContextKind, Feature } from '../../pcp/names.ts';
import type { Sql } from '../database/database.ts';
import { AuditRecords } from './audit.ts';
import { AUDIT_ROW, entryForDamaged, soundEntry } from './audit-rows.ts';
import type { ContextBinding } from './binding.ts';

/** The requester of a restore: their id before it, and after. */
export interface Renaming {
  from: string;
  to: string;
}

/** Turns an empty context into the one that an archive describes (PCP §8.7.2). */
export class TakeoverRecords {
  constructor(
    private readonly sql: Sql,
    private readonly binding: ContextBinding,
  ) {}

  async setOutline(outline: {
    kind: ContextKind;
    controller: string;
    features: Feature[];
  }): Promise<void> {
    const { kind, controller, features } = outline;
    await this.sql
      .updateTable('contexts')
      .set({ kind, controller, features: features.join(' ') })
      .set({ successor: null, successor_organization: null })
      .where('id', '=', this.binding.contextId)
      .execute();
  }

  /** Leaves only the requester, with their account, grants and keys, under their new id. */
  async clear({ from, to }: Renaming): Promise<void> {
    const context_id = this.binding.contextId;
    const requester = await this.sql
      .selectFrom('principals')
      .selectAll()
      .where((eb) => eb.and({ context_id, id: from }))
      .executeTakeFirstOrThrow();
    for (const table of ['principals', 'partitions', 'profile_extensions'] as const) {
      await this.sql.deleteFrom(table).where('context_id', '=', context_id).execute();
    }
    await this.sql
      .insertInto('principals')
      .values({ ...requester, id: to })
      .execute();

    // Whatever names another id would otherwise pass to the archive's principal of that id.
    for (const table of ['grants', 'enrolment_links', 'key_slots'] as const) {
      await this.sql
        .deleteFrom(table)
        .where('context_id', '=', context_id)
        .where('principal', '!=', from)
        .execute();
      await this.sql
        .updateTable(table)
        .set({ principal: to })
        .where('context_id', '=', context_id)
        .execute();
    }
  }

  /** PCP §8.8 has the log begin with the archive's, so what was logged here moves behind it. */
  async relogEarlierEntries({ from, to }: Renaming): Promise<void> {
    const rows = await this.sql
      .deleteFrom('audit_entries')
      .where('context_id', '=', this.binding.contextId)
      .where('staging', 'is', null)
      .returning(AUDIT_ROW)
      .execute();
    const audit = new AuditRecords(this.sql, this.binding);
    for (const row of rows.sort((a, b) => a.position - b.position)) {
      const entry = soundEntry(row) ?? entryForDamaged(row);
      for (const member of ['principal', 'on_behalf_of'] as const) {
        if (entry[member] === from) {
          entry[member] = to;
        }
      }
      await audit.append(entry);
    }
  }
}
