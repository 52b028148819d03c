import type { Call } from '../access/operation.ts';
import { DEFAULT_PARTITION, type Feature, isHumanOrAgent } from '../pcp/names.ts';
import { ROLE_RIGHTS } from '../pcp/rights.ts';
import type { ContextRecords } from '../store/context/context-records.ts';

/**
 * A context declares a feature when it first uses it. With `partitions` the access list starts to
 * deny by default, so the rights that everyone had on `default` are written down first.
 */
export async function declareFeature(
  call: Call,
  records: ContextRecords,
  feature: Feature,
): Promise<void> {
  const isNew = await records.features.declare(feature);
  if (!isNew || feature !== 'partitions') {
    return;
  }
  for (const { id, status, isAdmin } of await records.principals.all()) {
    if (status !== 'removed' && isHumanOrAgent(id)) {
      const role = isAdmin || id === call.caller.context.controller ? 'reviewer' : 'editor';
      const rights = [...ROLE_RIGHTS[role]];
      await records.partitions.setAccess({ partition: DEFAULT_PARTITION, principal: id, rights });
    }
  }
}
