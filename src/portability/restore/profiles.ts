import type { Call } from '../../access/operation.ts';
import type { JsonObject } from '../../pcp/json.ts';
import { PROFILE_CHANGES_PATH } from '../../pcp/manifest.ts';
import { HEALTH_NAMESPACE, profileCategory } from '../../pcp/scopes.ts';
import type { ProfileChange, ProfileExtension } from '../../store/context/profiles.ts';
import { parseJson } from '../archive/documents.ts';
import { jsonEntry, jsonLines } from '../export/draft.ts';
import type { Keeper } from './keeper.ts';
import { linesAt } from './logs.ts';
import { fileAt, type Plan } from './plan.ts';
import type { Write } from './stage.ts';

/** Gives the write that stores the profile documents, their change log and their extensions. */
export async function readProfiles(call: Call, plan: Plan, keeper: Keeper): Promise<Write> {
  const { type, path, extensions = [], changes: changesPath } = plan.archive.manifest.profile;
  const documents = new Map<string, JsonObject>();
  for (const listing of [...(path ? [{ namespace: type, path }] : []), ...extensions]) {
    const { namespace } = listing;
    const bytes = await fileAt(plan, listing.path).read();
    const document = parseJson(bytes) as JsonObject;
    documents.set(namespace, document);
    call.trail.category(profileCategory(namespace));

    const ours = jsonEntry(`profile/${namespace}.json`, document);
    const saysMore = 'schema' in listing || 'special_category' in listing;
    // Health data has a key of its own, which a kept file is not sealed under.
    if (namespace !== HEALTH_NAMESPACE && (saysMore || !ours.content.equals(bytes))) {
      await keeper.keep(ours.path, [bytes], { manifest: listing });
    }
  }

  const changes: ProfileChange[] = [];
  for await (const line of linesAt(plan, changesPath)) {
    changes.push(JSON.parse(line));
  }
  const log = changesPath && (await fileAt(plan, changesPath).read(Number.POSITIVE_INFINITY));
  if (
    log &&
    (log.length === 0 || !log.equals(jsonLines(changes.map((change) => JSON.stringify(change)))))
  ) {
    await keeper.keep(PROFILE_CHANGES_PATH, [log], {});
  }

  return async ({ profiles }) => {
    for (const [namespace, document] of documents) {
      await profiles.putDocument(namespace, document);
    }
    for (const change of changes) {
      await profiles.logChange(change);
    }
    for (const extension of profileExtensionsOf(plan)) {
      await profiles.saveExtension(extension);
    }
  };
}

/** Without a schema, a third party's document is kept and not served. */
export function profileExtensionsOf({ archive, index }: Plan): ProfileExtension[] {
  const { profile, context } = archive.manifest;
  const all: ProfileExtension[] = [
    ...(context.kind === 'team' ? [] : [{ namespace: HEALTH_NAMESPACE, enabled: false }]),
    ...(profile.extensions ?? []).map(({ namespace }) => ({
      namespace,
      enabled: namespace === HEALTH_NAMESPACE,
    })),
    ...index.profile_extensions,
  ];
  return [...new Map(all.map((extension) => [extension.namespace, extension])).values()];
}
