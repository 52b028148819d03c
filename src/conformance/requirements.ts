import { ACCESS } from './requirements/access.ts';
import { AUTHORIZATION } from './requirements/authorization.ts';
import { CONTEXTS } from './requirements/contexts.ts';
import { CUSTODY } from './requirements/custody.ts';
import { DISCOVERY } from './requirements/discovery.ts';
import { MEMORY } from './requirements/memory.ts';
import { PORTABILITY } from './requirements/portability.ts';
import { PROFILE } from './requirements/profile.ts';
import type { Condition, Level, Method } from './requirements/row.ts';
import { SECURITY } from './requirements/security.ts';
import { TOOLS } from './requirements/tools.ts';

const ROWS = [
  ...DISCOVERY,
  ...AUTHORIZATION,
  ...PROFILE,
  ...MEMORY,
  ...TOOLS,
  ...ACCESS,
  ...PORTABILITY,
  ...CUSTODY,
  ...CONTEXTS,
  ...SECURITY,
];

export type RequirementId = (typeof ROWS)[number][0];

export interface Requirement {
  id: RequirementId;
  level: Level;
  /** Where the specification states it. */
  section: string;
  /** Any one of these is enough. */
  appliesTo: readonly Condition[];
  method: Method;
  /** A reminder in our words. The specification's text is what binds. */
  title: string;
}

/** The requirements of PCP v0.3, in the order of its own list. */
export const REQUIREMENTS: readonly Requirement[] = ROWS.map(
  ([id, level, section, appliesTo, method, title]) => ({
    id,
    level,
    section,
    appliesTo,
    method,
    title,
  }),
);
