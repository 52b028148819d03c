export type Level = 'MUST' | 'SHOULD';

/** What brings a requirement into force: a profile, a feature, an optional tool, a custody or a way of hosting. */
export type Condition =
  | 'all'
  | 'personal'
  | 'team'
  | 'partitions'
  | 'review'
  | 'delegation'
  | 'export_create'
  | 'erase_request'
  | 'extensions'
  | 'connections'
  | 'user'
  | 'device'
  | 'org'
  | 'multi'
  | 'local'
  | 'routes';

/**
 * How PCP expects a requirement to be verified. S: from outside, with at most one token. S+: from outside, with more
 * tokens or with writes. A: on an archive. M: by a person who uses the server. R: by reading its code or documents.
 */
export type Method = 'S' | 'S+' | 'A' | 'M' | 'R';

export type Row = readonly [
  id: string,
  level: Level,
  section: string,
  appliesTo: readonly Condition[],
  method: Method,
  title: string,
];
