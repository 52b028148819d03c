import { type Caller, mayReachWholeContext } from '../../access/caller.ts';
import { connectionScope } from '../../pcp/connections.ts';
import type { Omission } from '../../pcp/manifest.ts';
import { profileOf } from '../../pcp/scopes.ts';
import { seesWholeLog } from '../../people/audit.ts';
import { mayRead } from '../../profile/scopes.ts';
import type { ContextRecords } from '../../store/context/context-records.ts';
import { DAMAGED } from '../../store/context/damage.ts';
import type { ExportRequest } from './draft.ts';
import { isForeign } from './kept.ts';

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
  const extensions = await records.profiles.extensions();
  const documents = await records.inventory.profileDocuments();
  const kept = await records.inventory.files('kept');
  const connections = await records.connections.ids();
  return (
    connections.every(({ id }) => caller.scopes.has(connectionScope(id, 'read'))) &&
    caller.scopes.has('audit:read') &&
    seesWholeLog(caller) &&
    mayRead(caller, profileOf(caller.context.kind)) &&
    extensions.every(({ namespace, enabled }) =>
      enabled ? mayRead(caller, namespace) : !documents.has(namespace),
    ) &&
    kept.every(({ file }) => file !== DAMAGED && !isForeign(file.name))
  );
}

/** The same in every partial archive, so that it cannot tell whether anything else exists. */
export const NOT_AUTHORIZED: Omission = {
  what: 'context data outside this request',
  reason: 'not_authorized',
  detail:
    'Any pages, profiles, audit entries, receipts, principals, access lists and extension data ' +
    'that the requester may not read or did not ask for.',
};
