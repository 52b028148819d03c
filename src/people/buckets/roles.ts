import type { Call } from '../../access/operation.ts';
import { ROLE_RIGHTS } from '../../pcp/rights.ts';
import type { ContextRecords } from '../../store/context/context-records.ts';
import { declareFeature } from '../features.ts';

/** Null takes all rights away. A contributor can only propose, which needs review to be on. */
export async function giveRole(
  call: Call,
  records: ContextRecords,
  { partition, principal }: { partition: string; principal: string },
  role: keyof typeof ROLE_RIGHTS | null,
): Promise<void> {
  await declareFeature(call, records, 'partitions');
  if (role === 'contributor') {
    await declareFeature(call, records, 'review');
  }
  const rights = role ? [...ROLE_RIGHTS[role]] : [];
  await records.partitions.setAccess({ partition, principal, rights });
}
