import type { JsonObject } from '../../pcp/json.ts';
import { HEALTH_NAMESPACE } from '../../pcp/scopes.ts';
import type { Sql } from '../database/database.ts';
import { identityOf } from '../keys/identities.ts';
import { toFlag } from '../tables/flag.ts';
import type { ContextBinding } from './binding.ts';
import { firstSound, unlessDamaged } from './damage.ts';

export interface ProfileExtension {
  namespace: string;
  enabled: boolean;
  /** The JSON Schema that the owner registered. PCP's own namespaces need none. */
  schema?: JsonObject;
  isDamaged?: true;
}

/** An extension whose schema is lost. Its document stays, and it can be registered again. */
export const WITHOUT_SCHEMA = { enabled: false, schema: { type: 'object' } };

/** A line of the change log (PCP §4.3). */
export interface ProfileChange {
  at: string;
  document: string;
  principal?: string;
  client?: string;
  changed: string[];
}

export class ProfileRecords {
  constructor(
    private readonly sql: Sql,
    private readonly binding: ContextBinding,
  ) {}

  async document(namespace: string): Promise<JsonObject | undefined> {
    const row = await this.sql
      .selectFrom('profile_documents')
      .select('sealed')
      .where('context_id', '=', this.binding.contextId)
      .where('namespace', '=', namespace)
      .executeTakeFirst();
    return row && this.binding.keys.openJson(identityOf.profile(namespace), row.sealed);
  }

  async saveDocument(document: JsonObject, change: ProfileChange): Promise<void> {
    await this.putDocument(change.document, document);
    await this.logChange(change);
  }

  /** Without a line in the change log, for a restore, which brings that log with it. */
  async putDocument(namespace: string, document: JsonObject): Promise<void> {
    const sealed = this.#seal(identityOf.profile(namespace), document, namespace);
    await this.sql
      .insertInto('profile_documents')
      .values({ context_id: this.binding.contextId, namespace, sealed })
      .onConflict((conflict) =>
        conflict.columns(['context_id', 'namespace']).doUpdateSet({ sealed }),
      )
      .execute();
  }

  /** Newest first. */
  async changes(limit: number): Promise<ProfileChange[]> {
    return firstSound(this.#latestChanges().select('sealed'), limit, (row) =>
      this.binding.keys.openJson<ProfileChange>(identityOf.profileChange(row.position), row.sealed),
    );
  }

  async extensions(): Promise<ProfileExtension[]> {
    const rows = await this.sql
      .selectFrom('profile_extensions')
      .selectAll()
      .where('context_id', '=', this.binding.contextId)
      .execute();
    const extensions = rows.map(({ namespace, enabled, sealed_schema }): ProfileExtension => {
      if (!sealed_schema) {
        return { namespace, enabled: enabled === 1 };
      }
      const identity = identityOf.profileSchema(namespace);
      const schema = unlessDamaged(() =>
        this.binding.keys.openJson<JsonObject>(identity, sealed_schema),
      );
      return schema
        ? { namespace, enabled: enabled === 1, schema }
        : { namespace, ...WITHOUT_SCHEMA, isDamaged: true };
    });
    return extensions.sort((a, b) => (a.namespace < b.namespace ? -1 : 1));
  }

  async saveExtension({ namespace, enabled, schema }: ProfileExtension): Promise<void> {
    const columns = {
      enabled: toFlag(enabled),
      sealed_schema: schema
        ? this.#seal(identityOf.profileSchema(namespace), schema, namespace)
        : null,
    };
    await this.sql
      .insertInto('profile_extensions')
      .values({ context_id: this.binding.contextId, namespace, ...columns })
      .onConflict((conflict) => conflict.columns(['context_id', 'namespace']).doUpdateSet(columns))
      .execute();
  }

  async logChange(change: ProfileChange): Promise<void> {
    const latest = await this.#latestChanges().limit(1).executeTakeFirst();
    const position = (latest?.position ?? 0) + 1;
    const sealed = this.#seal(identityOf.profileChange(position), change, change.document);
    await this.sql
      .insertInto('profile_changes')
      .values({ context_id: this.binding.contextId, position, sealed })
      .execute();
  }

  #latestChanges() {
    return this.sql
      .selectFrom('profile_changes')
      .select('position')
      .where('context_id', '=', this.binding.contextId)
      .orderBy('position', 'desc');
  }

  #seal(identity: string, value: object, namespace: string): Buffer {
    const purpose = namespace === HEALTH_NAMESPACE ? 'health' : 'content';
    return this.binding.keys.sealJson(identity, value, purpose);
  }
}
