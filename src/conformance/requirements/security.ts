import type { Row } from './row.ts';

/** The security baseline (§9.3 to §9.8). */
// biome-ignore format: a table reads best with one row to a line
export const SECURITY = [
  ['SEC-01', 'MUST', '9.3', ['all'], 'S+', 'OAuth traffic is throttled, with a time to retry'],
  ['SEC-02', 'SHOULD', '9.3', ['all'], 'R', 'Throttling tells clients and grants apart'],
  ['SEC-03', 'MUST', '9.3', ['all'], 'S', 'Web pages forbid framing, caching and stray sources'],
  ['SEC-04', 'MUST', '9.3, 9.4', ['all'], 'R', 'No stored file is served unchecked'],
  ['SEC-05', 'MUST', '9.4', ['local'], 'S', 'A local server listens on loopback unless told'],
  ['SEC-06', 'MUST', '9.4', ['local'], 'S', 'A local server refuses foreign Host names'],
  ['SEC-07', 'MUST', '9.4', ['local'], 'S', 'A local server refuses foreign origins and non-JSON'],
  ['SEC-08', 'MUST', '9.4', ['local'], 'S', 'A local server still asks for a token'],
  ['SEC-09', 'MUST', '9.5', ['multi'], 'R', 'All stored and cached data is tied to its context'],
  ['SEC-10', 'MUST', '9.6', ['all'], 'S+', 'Stored text reaches a model framed as data'],
  ['SEC-11', 'MUST', '9.6', ['review'], 'S+', "A proposal's frame says that it is one"],
  ['SEC-12', 'MUST', '9.6', ['all'], 'S+', "Stored text stays out of the server's own words"],
  ['SEC-13', 'MUST', '9.7', ['connections'], 'R', "Connections' credentials are sealed and stay inside"],
  ['SEC-14', 'MUST', '9.8', ['routes'], 'R', 'A private network earns no trust'],
] as const satisfies readonly Row[];
