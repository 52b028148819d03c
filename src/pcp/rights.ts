import { z } from 'zod';

export const RIGHTS = ['read', 'propose', 'write', 'review'] as const;
export const rightSchema = z.enum(RIGHTS);
export type Right = z.infer<typeof rightSchema>;

/** What a principal may be on a partition. PCP sees only the rights. */
export const roleSchema = z.enum(['viewer', 'contributor', 'editor', 'reviewer']);
export type Role = z.infer<typeof roleSchema>;

export const ROLE_RIGHTS = {
  viewer: ['read'],
  contributor: ['read', 'propose'],
  editor: ['read', 'propose', 'write'],
  reviewer: RIGHTS,
} as const satisfies Record<Role, readonly Right[]>;

/** How far a narrowed grant may go on one of its partitions. */
export const levelSchema = z.enum(['read', 'propose', 'write']);
export type Level = z.infer<typeof levelSchema>;

export const LEVEL_RIGHTS: Record<Level, readonly Right[]> = {
  read: ROLE_RIGHTS.viewer,
  propose: ROLE_RIGHTS.contributor,
  write: RIGHTS,
};

export function splitRights(text: string): Right[] {
  return RIGHTS.filter((right) => text.split(' ').includes(right));
}

export function joinRights(rights: readonly Right[]): string {
  return RIGHTS.filter((right) => rights.includes(right)).join(' ');
}
