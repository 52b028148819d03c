import { z } from 'zod';

export const CONNECTION_ID = /^[a-z][a-z0-9]{0,15}$/;
export const MAX_TOOL_NAME_LENGTH = 40;

/** The parts of tool names that PCP §6.1 reserves, and those of our own extensions. */
const RESERVED =
  'profile memory context review partition audit export erase doc handoff page bucket'.split(' ');

export const connectionIdSchema = z
  .string()
  .regex(CONNECTION_ID, 'must be up to 16 lower-case letters and digits, starting with a letter')
  .refine((id) => !RESERVED.includes(id), "is reserved for Holdall's own tools; choose another");

export const accessSchema = z.enum(['read', 'write']);
export type Access = z.infer<typeof accessSchema>;

/** A connection's audit category, which is also the stem of its two scopes. */
export function connectionCategory(id: string): string {
  return `conn.${id}`;
}

export function connectionScope(id: string, access: Access): string {
  return `${connectionCategory(id)}:${access}`;
}

export function connectionScopes(id: string): string[] {
  return accessSchema.options.map((access) => connectionScope(id, access));
}

/** The connection that a scope is about, if it is about one. */
export function connectionOfScope(scope: string): string | undefined {
  return /^conn\.(\w+):/.exec(scope)?.[1];
}
