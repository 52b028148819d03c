import { buffer } from 'node:stream/consumers';
import { isDeepStrictEqual } from 'node:util';
import type { Caller } from '../../access/caller.ts';
import { isJsonObject, type JsonObject } from '../../pcp/json.ts';
import { type Manifest, PROFILE_CHANGES_PATH } from '../../pcp/manifest.ts';
import { HEALTH_NAMESPACE, profileCategory, profileOf } from '../../pcp/scopes.ts';
import { mayRead } from '../../profile/scopes.ts';
import type { ContextRecords } from '../../store/context/context-records.ts';
import { orDamaged } from '../../store/context/damage.ts';
import { type Draft, type Entry, jsonEntry, jsonLines } from './draft.ts';
import { readKept } from './kept.ts';

const HEALTH_SCHEMA = 'https://pcp-protocol.github.io/pcp/schemas/0.3/pcp.health.schema.json';

type Profile = Manifest['profile'];

export async function* profileEntries(draft: Draft): AsyncGenerator<Entry> {
  const { call, records, request } = draft;
  const type = profileOf(call.caller.context.kind);
  const profile: Profile = { type };
  draft.parts.profile = profile;
  if (request.selects) {
    return;
  }

  const { profiles } = await records.inventory.census();
  const readable = draft.isFull ? profiles : await readableProfiles(call.caller, records);
  // Only these are opened: a grant without the health scopes may not hold that key.
  for (const namespace of profiles.filter((stored) => readable.includes(stored))) {
    const document = await orDamaged(() => records.profiles.document(namespace));
    const category = profileCategory(namespace);
    if (!draft.isSound(document, category) || !document) {
      continue;
    }
    call.trail.category(category);
    const entry = await documentEntry(draft, namespace, document);
    if (namespace === type) {
      profile.path = `profile/${type}.json`;
    } else {
      profile.extensions ??= [];
      profile.extensions.push({ ...listingOf(draft, namespace), namespace, path: entry.path });
    }
    yield entry;
  }

  const changes = draft.isFull ? await changeLog(draft) : undefined;
  if (changes) {
    profile.changes = PROFILE_CHANGES_PATH;
    yield { path: PROFILE_CHANGES_PATH, content: changes };
  }
}

/** A disabled extension keeps its data, which is served to nobody but goes into a full archive. */
export async function servedProfiles(caller: Caller, records: ContextRecords): Promise<string[]> {
  const enabled = (await records.profiles.extensions()).filter((extension) => extension.enabled);
  return [profileOf(caller.context.kind), ...enabled.map(({ namespace }) => namespace)];
}

export async function readableProfiles(caller: Caller, records: ContextRecords): Promise<string[]> {
  const served = await servedProfiles(caller, records);
  return served.filter((namespace) => mayRead(caller, namespace));
}

async function documentEntry(draft: Draft, namespace: string, live: JsonObject): Promise<Entry> {
  const path = `profile/${namespace}.json`;
  const kept = await readKept(draft, path);
  const isAsRestored = kept && isDeepStrictEqual(JSON.parse(kept.text), live);
  const { content } = isAsRestored ? { content: kept.bytes } : jsonEntry(path, live);
  const lock = namespace === HEALTH_NAMESPACE && draft.request.healthLock;
  if (!lock) {
    return { path, content };
  }
  const encrypted = await buffer(lock.encrypt([content]));
  return { path: `${path}.age`, content: encrypted, encryption: lock.declaration };
}

function listingOf(draft: Draft, namespace: string): object {
  const restored = draft.kept.get(`profile/${namespace}.json`)?.details.manifest;
  if (isJsonObject(restored) && restored.namespace === namespace) {
    return restored;
  }
  return namespace === HEALTH_NAMESPACE ? { schema: HEALTH_SCHEMA, special_category: true } : {};
}

async function changeLog(draft: Draft): Promise<Buffer | undefined> {
  const all = await draft.records.inventory.profileChanges();
  const changes = all.filter((change) => draft.isSound(change, 'profile changes'));
  draft.name(...changes.map(({ principal }) => principal));
  const linesFrom = (start: number) =>
    jsonLines(changes.slice(start).map((change) => JSON.stringify(change)));

  const kept = await readKept(draft, PROFILE_CHANGES_PATH);
  const restored = (kept?.text.split('\n') ?? []).filter((line) => line.trim());
  if (!kept || !restored.every((line, at) => isDeepStrictEqual(JSON.parse(line), changes[at]))) {
    return changes.length > 0 ? linesFrom(0) : undefined;
  }
  const later = linesFrom(restored.length);
  const lacksLineEnd = later.length > 0 && /[^\n]$/.test(kept.text);
  return Buffer.concat([kept.bytes, Buffer.from(lacksLineEnd ? '\n' : ''), later]);
}
