import type { Row } from './row.ts';

/** The profile and its extensions (§4). */
// biome-ignore format: a table reads best with one row to a line
export const PROFILE = [
  ['PROF-01', 'MUST', '4.1', ['personal'], 'S', "A person's context has a well-formed core profile"],
  ['PROF-02', 'MUST', '4.2', ['team'], 'S', 'A team profile is well formed'],
  ['PROF-03', 'MUST', '4.3', ['all'], 'S+', 'Updates merge, and a bad one changes nothing'],
  ['PROF-04', 'MUST', '4.3', ['all'], 'M', 'Each update is dated and logged'],
  ['PROF-05', 'MUST', '4.4', ['all'], 'S', 'A profile with nothing in it is null'],
  ['PROF-06', 'MUST', '4.6', ['extensions'], 'S+', 'The base scopes show no extension'],
  ['PROF-07', 'MUST', '4.6', ['extensions'], 'M', 'Extensions switch on and off one by one'],
  ['PROF-08', 'MUST', '4.6', ['all'], 'S', 'Reserved namespaces stay empty until published'],
  ['PROF-09', 'MUST', '9.1.1', ['extensions'], 'R', 'Special categories are stored encrypted'],
  ['PROF-10', 'SHOULD', '4.6, 9.1.1', ['extensions'], 'R', 'Special categories have a key of their own'],
] as const satisfies readonly Row[];
