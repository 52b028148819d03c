import type { ContextKind } from './names.ts';
import type { ToolsetName } from './toolsets.ts';

type ConformanceProfile = 'personal' | 'team';

/** A profile goes here once it has passed PCP's own suite (§10.3). See docs/conformance.md. */
const CLAIMED: readonly ConformanceProfile[] = [];

/** Whether any claim is at stake for this kind of context. */
export function mayClaim(kind: ContextKind): boolean {
  return claimFor(kind, []) !== undefined;
}

/** Discovery's `conformance`. The other toolsets are outside PCP, so one in use ends the claim. */
export function claimFor(
  kind: ContextKind,
  toolsetsInUse: readonly ToolsetName[],
  claimed = CLAIMED,
): ConformanceProfile[] | undefined {
  const profile = kind === 'team' ? 'team' : 'personal';
  const holds = claimed.includes(profile) && toolsetsInUse.every((name) => name === 'pcp');
  return holds ? [profile] : undefined;
}
