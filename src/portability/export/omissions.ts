import { mayReachWholeContext } from '../../access/caller.ts';
import type { ContextDescriptor } from '../../pcp/context-descriptor.ts';
import type { Omission } from '../../pcp/manifest.ts';
import { profileCategory } from '../../pcp/scopes.ts';
import { seesWholeLog } from '../../people/audit.ts';
import type { Draft } from './draft.ts';
import { holdsForeignFiles } from './kept.ts';
import { servedProfiles } from './profiles.ts';

/** What a partial archive leaves out, by category and never with a count (PCP §8.1 item 3). */
export async function withheld(draft: Draft, live: ContextDescriptor): Promise<Omission[]> {
  const { call, records, request } = draft;
  const { caller } = call;
  const { profiles, hasProfileChanges, files } = await records.inventory.census();
  const served = await servedProfiles(caller, records);
  const { type, path, extensions = [] } = draft.parts.profile ?? {};
  const included = [path && type, ...extensions.map(({ namespace }) => namespace)];
  const missing = profiles.filter((name) => served.includes(name) && !included.includes(name));
  // Discovery does not name a disabled extension, and neither may this.
  const lacksDisabled = profiles.some((name) => !served.includes(name));
  const lacksOriginals =
    caller.grant && files.some(({ pageKey }) => pageKey !== null && draft.pages.has(pageKey));
  const hasLog = request.includeAudit && caller.scopes.has('audit:read') && seesWholeLog(caller);

  // Only the whole log may tell of an erasure, which can have been of a hidden page.
  const possible = [...(await pagesOutOfReach(draft)), ...present({ erasure: !hasLog })];
  const existing = present({
    'profile change log': hasProfileChanges,
    audit: !hasLog,
    erasure: hasLog && (await records.erasures.receipts()).length > 0,
    principal: live.principals.length > 1,
    partition: caller.context.features.includes('partitions'),
    connections: (await records.connections.ids()).length > 0,
    extensions: lacksDisabled || lacksOriginals || (await holdsForeignFiles(records)),
  });
  const detail = 'Any such data outside this request. This does not say that there is any.';
  return [
    ...possible.map((what) => ({ what, detail })),
    ...[...missing.map(profileCategory), ...existing].map((what) => ({ what })),
  ].map((omission) => ({ ...omission, reason: 'not_authorized' }));
}

/** Decided by the request's limits, since even that a hidden page exists must not show. */
async function pagesOutOfReach({ call: { caller }, records, request }: Draft): Promise<string[]> {
  const { scopes, context } = caller;
  if (request.selects) {
    return ['memory'];
  }
  if (mayReachWholeContext(caller)) {
    return present({ memory: await records.inventory.hidesAnything() });
  }
  const keepsPagesApart = context.features.some((feature) => feature !== 'delegation');
  return present({
    memory: keepsPagesApart || !scopes.has('memory:read'),
    'memory.sensitive': !scopes.has('memory.sensitive:read'),
  });
}

/** All content, for a context whose keys are lost (PCP §9.1.7 item 3). */
export async function lockedAway({ call, records }: Draft): Promise<Omission[]> {
  const { pages, profiles, hasProfileChanges, files } = await records.inventory.census();
  const categories = present({
    'profile change log': hasProfileChanges,
    'partition labels': call.caller.context.features.includes('partitions'),
    connections: (await records.connections.ids()).length > 0,
    'imported and restored files': files.length > 0,
  });
  const memory = { what: 'memory', count: pages, detail: 'With their history and revisions.' };
  return [
    ...(pages > 0 ? [memory] : []),
    ...[...profiles.map(profileCategory), ...categories].map((what) => ({ what })),
  ].map((omission) => ({ ...omission, reason: 'encrypted_key_unavailable' }));
}

function present(categories: Record<string, boolean>): string[] {
  return Object.keys(categories).filter((name) => categories[name]);
}
