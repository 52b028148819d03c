import { type Caller, mayReachWholeContext } from '../../access/caller.ts';
import { connectionScope } from '../../pcp/connections.ts';
import { seesWholeLog } from '../../people/audit.ts';
import type { ContextRecords } from '../../store/context/context-records.ts';
import type { ExportRequest } from './draft.ts';
import { holdsForeignFiles } from './kept.ts';
import { readableProfiles } from './profiles.ts';

/** PCP §8.1: an archive is full only when what its requester may read is the whole context. */
export async function coversEverything(
  caller: Caller,
  records: ContextRecords,
  { selects, includeAudit }: ExportRequest,
): Promise<boolean> {
  if (selects || !includeAudit || !mayReachWholeContext(caller)) {
    return false;
  }
  if (caller.grant && !(await scopesReachTheRest(caller, records))) {
    return false;
  }
  return !(await records.inventory.hidesAnything());
}

/** No scope reads a disabled profile extension, nor data that Holdall only keeps. */
async function scopesReachTheRest(caller: Caller, records: ContextRecords): Promise<boolean> {
  const { profiles } = await records.inventory.census();
  const readable = await readableProfiles(caller, records);
  const connections = await records.connections.ids();
  return (
    connections.every(({ id }) => caller.scopes.has(connectionScope(id, 'read'))) &&
    caller.scopes.has('audit:read') &&
    seesWholeLog(caller) &&
    profiles.every((namespace) => readable.includes(namespace)) &&
    !(await holdsForeignFiles(records))
  );
}
