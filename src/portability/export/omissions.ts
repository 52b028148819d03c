import { mayReachWholeContext } from '../../access/caller.ts';
import type { ContextDescriptor } from '../../pcp/context-descriptor.ts';
import type { Omission } from '../../pcp/manifest.ts';
import { profileCategory } from '../../pcp/scopes.ts';
import { seesWholeLog } from '../../people/audit.ts';
import type { Draft } from './draft.ts';
import { holdsForeignFiles } from './kept.ts';

/** What a partial archive leaves out, by category and never with a count (PCP §8.1 item 3). */
export async function withheld(draft: Draft, live: ContextDescriptor): Promise<Omission[]> {
  const { call, records, request, parts } = draft;
  const { caller } = call;
  const { profiles, hasProfileChanges, files } = await records.inventory.census();
  const { type, path, extensions = [] } = parts.profile ?? {};
  const included = [path && type, ...extensions.map(({ namespace }) => namespace)];
  const lacksOriginals =
    caller.grant && files.some(({ pageKey }) => pageKey !== null && draft.pages.has(pageKey));

  const categories = present({
    ...Object.fromEntries(
      profiles.map((namespace) => [profileCategory(namespace), !included.includes(namespace)]),
    ),
    'profile change log': hasProfileChanges,
    audit: !request.includeAudit || !caller.scopes.has('audit:read') || !seesWholeLog(caller),
    erasure: (await records.erasures.receipts()).length > 0,
    principal: live.principals.length > 1,
    partition: caller.context.features.includes('partitions'),
    connections: (await records.connections.ids()).length > 0,
    extensions: lacksOriginals || (await holdsForeignFiles(records)),
  });
  const detail = 'Any such pages outside this request. This does not say that there are any.';
  return [
    ...(await pagesOutOfReach(draft)).map((what) => ({ what, detail })),
    ...categories.map((what) => ({ what })),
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
