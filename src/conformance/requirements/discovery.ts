import type { Row } from './row.ts';

/** Finding a context (§2). */
// biome-ignore format: a table reads best with one row to a line
export const DISCOVERY = [
  ['DISC-01', 'MUST', '2.1, 2.2', ['all'], 'S', 'A context describes itself at .well-known/pcp.json'],
  ['DISC-02', 'MUST', '2.3', ['all'], 'S', 'That description has the required shape'],
  ['DISC-03', 'MUST', '2.3', ['all'], 'S', 'It announces version 0.3'],
  ['DISC-04', 'MUST', '2.3', ['all'], 'S', 'Its controller type suits its kind'],
  ['DISC-05', 'MUST', '2.3, 8.1', ['all'], 'A', 'It promises export only if export really works'],
  ['DISC-06', 'MUST', '2.3', ['all'], 'M', 'It gives away nothing stored or personal'],
  ['DISC-07', 'MUST', '2.2', ['multi'], 'S', "A host's root document describes the host alone"],
  ['DISC-08', 'MUST', '2.2', ['multi'], 'S', 'Discovering a missing context ends in a JSON 404'],
  ['DISC-09', 'MUST', '2.5', ['all'], 'S', 'Discovery and OAuth metadata name the same endpoint'],
  ['DISC-10', 'MUST', '2.5', ['all'], 'S', 'Discovery links to the OAuth metadata'],
  ['DISC-11', 'MUST', '2.3, 2.5', ['all'], 'S', 'The old issuer hint agrees with the OAuth metadata'],
  ['DISC-12', 'SHOULD', '2.3', ['all'], 'S', 'No SSE endpoint is advertised'],
  ['DISC-13', 'MUST', '2.5, 9.8', ['routes'], 'S', 'Every other route describes itself too'],
  ['DISC-14', 'MUST', '10.3', ['all'], 'S', 'A conformance claim is made only when allowed'],
] as const satisfies readonly Row[];
