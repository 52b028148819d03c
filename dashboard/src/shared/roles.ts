import type { Bucket, Input } from '../api/types.ts';

export type Role = NonNullable<Input<'PUT /partitions/{name}/access/{principal}'>['role']>;

export const ROLES = [
  ['viewer', 'Can read'],
  ['contributor', 'Can suggest'],
  ['editor', 'Can edit'],
  ['reviewer', 'Can edit and review'],
] as const satisfies [Role, string][];

const RIGHTS: Bucket['access'] = ['read', 'propose', 'write', 'review'];

/** Each role adds one right to the role before it. */
export function roleWith(rights: Bucket['access']): Role | undefined {
  return ROLES[RIGHTS.findLastIndex((right) => rights.includes(right))]?.[0];
}
