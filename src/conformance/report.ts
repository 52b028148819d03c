import type { Dossier, Evidence, Observation } from './evidence.ts';
import type { Level, Method } from './requirements/row.ts';
import { REQUIREMENTS, type Requirement, type RequirementId } from './requirements.ts';

export const STATUSES = ['pass', 'fail', 'warn', 'not_checked', 'not_applicable'] as const;
export type Status = (typeof STATUSES)[number];

export interface Result {
  id: RequirementId;
  level: Level;
  section: string;
  title: string;
  status: Status;
  /** For every status but `pass`. */
  reason?: string;
  observations: Observation[];
}

export interface Report {
  pcp_version: string;
  endpoint: string;
  profile: 'personal' | 'team';
  checked_at: string;
  /** No MUST failed, and the server answered to the end. It is not a claim of conformance. */
  ok: boolean;
  interruptions: string[];
  /** What the run made and could not remove. */
  left_behind: string[];
  counts: Record<Status, number>;
  results: Result[];
}

const MAX_QUOTED_LENGTH = 300;
/** A shorter one would be found inside ordinary words. */
const MIN_SECRET_LENGTH = 8;

const UNTRIED: Record<Method, string> = {
  S: 'the run gave no occasion to see it',
  'S+': 'the run gave no occasion to see it',
  A: 'needs --archive',
  M: 'needs a person who uses the server',
  R: 'needs a person who reads its code or documents',
};

/** Reasons can quote the server, which may be long-winded or repeat a token. */
export function quoter(secrets: readonly string[]): (text: string) => string {
  return (text) =>
    secrets
      .filter(({ length }) => length >= MIN_SECRET_LENGTH)
      .reduce((rest, secret) => rest.replaceAll(secret, '[token]'), text)
      .slice(0, MAX_QUOTED_LENGTH);
}

export function resultsOf(evidence: Evidence, quote: (text: string) => string): Result[] {
  return REQUIREMENTS.map((requirement) => {
    const { id, level, section, title } = requirement;
    const dossier = evidence.about(id);
    const observations = [...dossier.observations.values()].map((seen) =>
      seen.got ? { ...seen, got: quote(seen.got) } : seen,
    );
    const gaps = new Set([...dossier.gaps].map(quote));
    const verdict = judge(requirement, { ...dossier, gaps }, observations);
    return { id, level, section, title, ...verdict, observations };
  });
}

export function countsOf(results: readonly Result[]): Report['counts'] {
  const count = (wanted: Status) => results.filter(({ status }) => status === wanted).length;
  return Object.fromEntries(STATUSES.map((status) => [status, count(status)])) as Report['counts'];
}

function judge(
  { level, method }: Requirement,
  { gaps, inapplicable }: Dossier,
  observations: readonly Observation[],
): Pick<Result, 'status' | 'reason'> {
  const failures = observations.filter(({ held }) => !held);
  if (failures.length > 0) {
    const reasons = failures.map(({ expected, got }) =>
      got ? `expected that ${expected} (got ${got})` : `expected that ${expected}`,
    );
    return { status: level === 'MUST' ? 'fail' : 'warn', reason: reasons.join('; ') };
  }
  if (inapplicable) {
    return { status: 'not_applicable', reason: inapplicable };
  }
  if (gaps.size > 0 || observations.length === 0) {
    return { status: 'not_checked', reason: [...gaps].join('; ') || UNTRIED[method] };
  }
  return { status: 'pass' };
}
