import type { Selectable } from 'kysely';
import { type ContextKind, DEFAULT_PARTITION, type Feature, FOUNDER } from '../../pcp/names.ts';
import { joinRights, RIGHTS } from '../../pcp/rights.ts';
import { HEALTH_NAMESPACE } from '../../pcp/scopes.ts';
import type { Sql } from '../database/database.ts';
import { toFlag } from '../tables/flag.ts';
import type { Tables } from '../tables.ts';

export interface NewContext {
  id: string;
  handle: string;
  kind: ContextKind;
  /** The founder, or an organization whose first admin the founder is. */
  controller: string;
  custody: Tables['contexts']['custody'];
  /** That organization's name. */
  organization?: string;
  /** For one that takes the place of another. */
  epoch?: number;
  keyGeneration?: number;
  founder?: { displayName?: string; accountId?: string };
}

export async function insertContext(
  sql: Sql,
  context: NewContext,
  now: number,
): Promise<Selectable<Tables['contexts']>> {
  const { organization, founder, epoch = 0, keyGeneration = 0, ...columns } = context;
  const context_id = context.id;
  const features = firstFeatures(context);
  const row = await sql
    .insertInto('contexts')
    .values({
      ...columns,
      features: features.join(' '),
      last_change: 0,
      epoch,
      key_generation: keyGeneration,
      created_at: now,
    })
    .returningAll()
    .executeTakeFirstOrThrow();
  await insertPrincipals(sql, context);
  await sql
    .insertInto('partitions')
    .values({ context_id, name: DEFAULT_PARTITION, created_at: now })
    .execute();
  if (features.includes('partitions')) {
    const rights = joinRights(RIGHTS);
    await sql
      .insertInto('partition_access')
      .values({ context_id, partition: DEFAULT_PARTITION, principal: FOUNDER, rights })
      .execute();
  }
  if (context.kind !== 'team') {
    await sql
      .insertInto('profile_extensions')
      .values({ context_id, namespace: HEALTH_NAMESPACE, enabled: 1 })
      .execute();
  }
  return row;
}

function firstFeatures({ kind, organization }: NewContext): Feature[] {
  if (kind === 'team') {
    return ['partitions', 'review'];
  }
  // Without an access list, an admin would have no right to review on `default`.
  return organization === undefined ? [] : ['partitions'];
}

async function insertPrincipals(sql: Sql, context: NewContext): Promise<void> {
  const { controller, organization, founder } = context;
  const common = { context_id: context.id, status: 'active' } as const;
  await sql
    .insertInto('principals')
    .values({
      ...common,
      id: FOUNDER,
      is_founder: 1,
      display_name: founder?.displayName,
      account_id: founder?.accountId,
      is_admin: toFlag(organization !== undefined),
    })
    .execute();
  if (organization !== undefined) {
    await sql
      .insertInto('principals')
      .values({ ...common, id: controller, display_name: organization, is_admin: 0 })
      .execute();
  }
}
