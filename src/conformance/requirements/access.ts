import type { Row } from './row.ts';

/** Scopes, partitions, delegation, grants and the access log (§7). */
// biome-ignore format: a table reads best with one row to a line
export const ACCESS = [
  ['SCOPE-01', 'MUST', '7.1', ['all'], 'S+', 'A scope gives no more than it says'],
  ['SCOPE-02', 'MUST', '5.2.1, 7.1', ['all'], 'S+', 'Sensitive pages reach only tokens that may see them'],
  ['SCOPE-03', 'MUST', '7.1', ['all'], 'S', 'Fixed scopes are disclosed to client and person'],
  ['SCOPE-04', 'MUST', '7.3', ['partitions'], 'S+', 'Both the token and the access list must allow'],
  ['SCOPE-05', 'MUST', '7.3', ['partitions'], 'R', 'Queries themselves apply the access list'],
  ['SCOPE-06', 'MUST', '7.4', ['delegation'], 'S+', 'An agent sees only what its human sees too'],
  ['SCOPE-07', 'MUST', '7.4', ['delegation'], 'S+', "An agent's writes name it and its human"],
  ['AUD-01', 'MUST', '7.5', ['all'], 'M', 'Grants can be seen and ended singly'],
  ['AUD-02', 'MUST', '7.5', ['all'], 'S', 'Each context has an access log that can be read'],
  ['AUD-03', 'MUST', '7.5', ['all'], 'S', 'Log entries are well formed'],
  ['AUD-04', 'MUST', '7.5', ['all'], 'S+', 'The log holds no content, even hashed'],
  ['AUD-05', 'MUST', '7.5', ['all'], 'S+', 'Every call and every change is logged'],
  ['AUD-06', 'MUST', '7.5', ['all'], 'S+', "A member's view of the log omits what is closed"],
] as const satisfies readonly Row[];
