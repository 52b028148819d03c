import type { Row } from './row.ts';

/** Keeping work and private life apart (§9.2). */
// biome-ignore format: a table reads best with one row to a line
export const CONTEXTS = [
  ['CTX-01', 'MUST', '9.2.1', ['all'], 'A', 'No organization has a hold on a personal context'],
  ['CTX-02', 'MUST', '9.2.1', ['org'], 'M', 'Members learn that their organization can read'],
  ['CTX-03', 'MUST', '9.2.1', ['all'], 'M', 'Kind is permanent, and a handover takes two'],
  ['CTX-04', 'MUST', '9.2.2', ['all'], 'M', 'A person can always sign in without a provider'],
  ['CTX-05', 'MUST', '9.2.3', ['all'], 'R', "One person's contexts have nothing in common"],
  ['CTX-06', 'MUST', '9.2.3', ['all'], 'S+', "A context never hints at its owner's others"],
  ['CTX-07', 'MUST', '9.2.4', ['org'], 'M', 'A leaver loses all access at once'],
  ['CTX-08', 'MUST', '1.2', ['all'], 'R', 'Work and private life get separate contexts'],
  ['CTX-09', 'SHOULD', '9.2.4', ['org'], 'R', 'Whom the provider drops, the server drops'],
  ['CTX-10', 'SHOULD', '9.2.4', ['org'], 'M', 'Offboarding offers the leaver an export'],
] as const satisfies readonly Row[];
