import type { Row } from './row.ts';

/** Pages and their retrieval (§5). */
// biome-ignore format: a table reads best with one row to a line
export const MEMORY = [
  ['MEM-01', 'MUST', '5.1', ['all'], 'S+', 'A bad path is refused, not repaired'],
  ['MEM-02', 'MUST', '5.1', ['all'], 'S+', 'Letter case alone never tells two pages apart'],
  ['MEM-03', 'MUST', '5.1', ['all'], 'R', 'The server neither needs nor writes an index page'],
  ['MEM-04', 'MUST', '5.2', ['all'], 'S', 'Pages have well-formed frontmatter'],
  ['MEM-05', 'MUST', '5.2.2', ['all'], 'S+', 'Frontmatter comes in the body or beside it, once'],
  ['MEM-06', 'MUST', '5.2.2', ['all'], 'S+', 'An edit keeps sensitivity and partition by default'],
  ['MEM-07', 'MUST', '5.2.2', ['all'], 'S+', 'Changing what is sensitive takes its own scope'],
  ['MEM-08', 'MUST', '5.2.2', ['all'], 'S+', 'Writing over a hidden page is a bare conflict'],
  ['MEM-09', 'MUST', '5.2.3', ['all'], 'S+', "A client cannot forge the server's stamps"],
  ['MEM-10', 'MUST', '5.2.4', ['all'], 'S', "The server's timestamps are in UTC"],
  ['MEM-11', 'MUST', '5.2.4', ['all'], 'S+', 'An outdated page shows its dates and stays as it is'],
  ['MEM-12', 'MUST', '5.3', ['partitions'], 'S+', 'A move takes write access at both ends'],
  ['MEM-13', 'MUST', '5.3', ['partitions'], 'S+', 'A closed partition leaves no trace'],
  ['MEM-14', 'MUST', '5.4', ['review'], 'S+', 'A write held for review is not reported as done'],
  ['MEM-15', 'MUST', '5.4', ['review'], 'S+', 'Unapproved pages stay out of ordinary results'],
  ['MEM-16', 'MUST', '5.4', ['review'], 'A', 'Review state is kept wherever it was decided'],
  ['MEM-17', 'MUST', '5.5', ['all'], 'S+', 'Hidden pages affect no rank, count or snippet'],
  ['MEM-18', 'MUST', '5.5', ['all'], 'S+', 'Archived and expired pages stay out of results'],
  ['MEM-19', 'MUST', '5.5', ['all'], 'S', 'Search can look back, and says how exactly'],
  ['MEM-20', 'MUST', '5.5, 9.1', ['all'], 'R', 'Indexes are as private as the pages'],
  ['MEM-21', 'MUST', '5.7', ['all'], 'S+', 'New pages under style/ start out sensitive'],
  ['MEM-22', 'MUST', '5.2.2', ['all'], 'S+', 'Any writer may add a sensitive page'],
] as const satisfies readonly Row[];
