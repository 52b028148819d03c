import { z } from 'zod';
import type { ContextKind } from './names.ts';
import { DEFAULT_TOOLSET, type ToolsetName } from './toolsets.ts';

export const HEALTH_NAMESPACE = 'pcp.health';

/** PCP §7.2, plus the tools that move, delete and restore pages. */
const PERSONAL_GRANT = ['profile.core:read', 'memory:read', 'memory:write', 'ext.page:write'];

const TEAM_GRANT = ['profile.team:read', 'memory:read', 'memory:propose'];

/** What a toolset's everyday tools need besides. */
const TOOLSET_SCOPES: Partial<Record<ToolsetName, readonly string[]>> = {
  genesys: ['memory:write', 'ext.page:write', 'ext.bucket:write'],
  plurality: ['memory:write', 'ext.bucket:write'],
};

/** The grant of a client for which nobody chose scopes. */
export function defaultScopes(kind: ContextKind, toolset: ToolsetName = DEFAULT_TOOLSET): string[] {
  const base = kind === 'team' ? TEAM_GRANT : PERSONAL_GRANT;
  return [...new Set([...base, ...(TOOLSET_SCOPES[toolset] ?? [])])];
}

/** The profile that a context of this kind has (PCP §4). */
export function profileOf(kind: ContextKind): 'core' | 'team' {
  return kind === 'team' ? 'team' : 'core';
}

/** The scopes of every context of a kind. Profile extensions add a pair each. */
export function standardScopes(kind: ContextKind): string[] {
  const profile = profileOf(kind);
  return [profileScope(profile, 'read'), profileScope(profile, 'write'), ...STANDARD_SCOPES];
}

const STANDARD_SCOPES: readonly string[] = [
  'memory:read',
  'memory:propose',
  'memory:write',
  'memory:review',
  'memory.sensitive:read',
  'memory.sensitive:write',
  'ext.page:write',
  'ext.bucket:write',
  'audit:read',
  'export:read',
  'erase:write',
];

/** A qualifier gives nothing without one of its base scopes (PCP §7.1). */
const BASE_SCOPES: Readonly<Record<string, readonly string[]>> = {
  'memory.sensitive:read': ['memory:read'],
  'memory.sensitive:write': ['memory:write', 'memory:propose'],
  'memory:review': ['memory:read'],
  'ext.page:write': ['memory:write', 'memory:propose'],
};

const SCOPE_GRAMMAR =
  /^(?:(?:profile\.[a-z][a-z0-9_.]*|conn\.[a-z][a-z0-9]{0,15}|ext\.[a-z][a-z0-9_]*):(?:read|write))$/;

export function isScope(text: string): boolean {
  return STANDARD_SCOPES.includes(text) || SCOPE_GRAMMAR.test(text);
}

export const scopeSchema = z
  .string()
  .max(128)
  .refine(isScope, `must be a scope, such as ${STANDARD_SCOPES.join(', ')} or profile.core:read`);

export function splitScopes(text: string): string[] {
  return [...new Set(text.split(/\s+/).filter(Boolean))];
}

/** Applies PCP's one implication. In particular, no `:write` gives its `:read`. */
export function withImplied(scopes: readonly string[]): ReadonlySet<string> {
  return new Set(scopes.includes('memory:write') ? [...scopes, 'memory:propose'] : scopes);
}

/** The base scope that `scope` needs and `granted` lacks, if any. */
export function missingBase(scope: string, granted: readonly string[]): string | undefined {
  const bases = BASE_SCOPES[scope] ?? [];
  return bases.some((base) => granted.includes(base)) ? undefined : bases[0];
}

/** The audit category of a profile document, which is also the stem of its two scopes. */
export function profileCategory(namespace: string): string {
  return `profile.${namespace.replace(/^pcp\./, '')}`;
}

export function profileScope(namespace: string, access: 'read' | 'write'): string {
  return `${profileCategory(namespace)}:${access}`;
}
