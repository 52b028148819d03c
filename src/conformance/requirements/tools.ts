import type { Row } from './row.ts';

/** The tools, and how they appear in MCP (§6). */
// biome-ignore format: a table reads best with one row to a line
export const TOOLS = [
  ['TOOL-01', 'MUST', '6.1', ['all'], 'S', 'Tool names are short, lower-case and undotted'],
  ['TOOL-02', 'MUST', '6.1', ['connections'], 'S', 'Connection ids are well formed and unreserved'],
  ['TOOL-03', 'MUST', '6.2', ['all'], 'S', 'Every required tool is there'],
  ['TOOL-04', 'MUST', '6.2', ['all'], 'S', 'Tools have titles, hints and output schemas'],
  ['TOOL-05', 'MUST', '6.2', ['all'], 'S', 'Input schemas stand alone and are flat at the top'],
  ['TOOL-06', 'MUST', '6.2', ['all'], 'S', "Results fit their tool's output schema"],
  ['TOOL-07', 'SHOULD', '6.2', ['all'], 'S', 'Results come as text too'],
  ['TOOL-08', 'MUST', '6.3', ['all'], 'S', 'A failure is a result that opens with its code'],
  ['TOOL-09', 'SHOULD', '6.3', ['all'], 'S', 'A failure comes in structured form too'],
  ['TOOL-10', 'MUST', '6.3', ['all'], 'S+', 'What is hidden looks absent'],
  ['TOOL-11', 'MUST', '6.2', ['all'], 'S+', 'The brief works with few scopes and lists its gaps'],
  ['TOOL-12', 'MUST', '6.2', ['all'], 'S', 'A read names a path or an id, not both'],
  ['TOOL-13', 'MUST', '6.2', ['all'], 'S+', 'A write from an outdated copy is a conflict'],
  ['TOOL-14', 'MUST', '6.4', ['connections'], 'S', 'Connection tools are scoped and marked open-world'],
  ['TOOL-15', 'MUST', '6.5', ['extensions'], 'S', 'Extension tools are scoped, declared and regular'],
  ['TOOL-16', 'SHOULD', '6.6', ['all'], 'S', 'MCP capabilities announce PCP'],
  ['TOOL-17', 'SHOULD', '6.6, 9.2.3', ['all'], 'S', 'Instructions say what kind of context this is'],
  ['TOOL-18', 'MUST', '8.9.4', ['erase_request'], 'S', 'The erasure tool is narrow and previews first'],
  ['TOOL-19', 'MUST', '8.1', ['export_create'], 'S+', 'The export tool packs no more than its caller sees'],
  ['TOOL-20', 'MUST', '8.9.4', ['erase_request'], 'M', 'The erasure tool is for the controller or a deputy'],
] as const satisfies readonly Row[];
