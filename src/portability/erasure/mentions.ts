import { mayReachWholeContext } from '../../access/caller.ts';
import type { Call } from '../../access/operation.ts';
import { isJsonObject, type JsonObject } from '../../pcp/json.ts';
import { changedPointers } from '../../pcp/merge-patch.ts';
import { profileCategory, profileScope } from '../../pcp/scopes.ts';
import { toUtc } from '../../pcp/time.ts';
import type { ContextRecords } from '../../store/context/context-records.ts';
import { DAMAGED, orDamaged } from '../../store/context/damage.ts';
import type { Subject } from './subject.ts';

/** Where a subject stands outside pages. */
export interface Mentions {
  /** Namespaces. */
  profiles: string[];
  /** Names of partitions whose label or description holds it. */
  partitions: string[];
  /** Ids of imported originals, and of files that a restore kept. */
  files: string[];
}

/** A profile cannot be without these, and its stamps are nobody's text. */
const OWN_PROFILE_MEMBERS = ['name', 'pcp_version', 'updated'];

/** `damaged` counts what could not be opened to look. */
export async function findMentions(
  call: Call,
  subject: Subject | undefined,
): Promise<Mentions & { damaged: number }> {
  const { caller, records } = call;
  const mentions: Mentions & { damaged: number } = {
    profiles: [],
    partitions: [],
    files: [],
    damaged: 0,
  };
  if (!subject) {
    return mentions;
  }

  const extensions = (await records.profiles.extensions()).map(({ namespace }) => namespace);
  for (const namespace of ['core', 'team', ...extensions]) {
    const mayRead = caller.scopes.has(profileScope(namespace, 'read'));
    const stored = mayRead && (await orDamaged(() => records.profiles.document(namespace)));
    if (stored === DAMAGED) {
      mentions.damaged++;
      continue;
    }
    const { updated: _, ...document } = stored || {};
    if (valuesOf(document).some((value) => subject.isIn(value))) {
      mentions.profiles.push(namespace);
    }
  }

  const seesAll = mayReachWholeContext(caller);
  for (const { name, label, description } of await records.partitions.all()) {
    if ((seesAll || caller.rights.get(name)?.has('read')) && subject.isIn([label, description])) {
      mentions.partitions.push(name);
    }
  }

  // A kept file may hold any category, so only a person can have it searched.
  for (const kind of seesAll && !caller.grant ? (['original', 'kept'] as const) : []) {
    for (const { file } of await records.inventory.files(kind)) {
      const holdsIt =
        file !== DAMAGED &&
        (subject.isIn(file.name) ||
          (await orDamaged(() => subject.isInStream(records.files.read(file)))));
      if (file === DAMAGED || holdsIt === DAMAGED) {
        mentions.damaged++;
      } else if (holdsIt) {
        mentions.files.push(file.id);
      }
    }
  }
  return mentions;
}

export async function removeMentions(
  call: Call,
  records: ContextRecords,
  subject: Subject,
  { profiles, partitions, files }: Mentions,
): Promise<void> {
  const { principal, client } = call.caller;
  const at = toUtc(call.now);
  for (const namespace of profiles) {
    const before = (await records.profiles.document(namespace)) ?? {};
    const isStandard = namespace === 'core' || namespace === 'team';
    const kept = Object.entries(before).filter(
      ([name]) => OWN_PROFILE_MEMBERS.includes(name) && (isStandard || name !== 'name'),
    );
    const after = { ...without(subject, before), ...Object.fromEntries(kept) };
    const changed = changedPointers(before, after).filter((pointer) => !subject.isIn(pointer));
    const document = 'updated' in before ? { ...after, updated: at } : after;
    await records.profiles.saveDocument(document, {
      at,
      document: namespace,
      principal,
      client,
      changed,
    });
    call.trail.category(profileCategory(namespace));
    // A restore may have kept the document as it was spelled.
    for (const { id, name } of await records.files.list({ kind: 'kept' })) {
      if (name === `profile/${namespace}.json`) {
        await records.files.remove({ id });
      }
    }
  }

  for (const partition of await records.partitions.all()) {
    if (partitions.includes(partition.name)) {
      const [label, description] = [partition.label, partition.description].map((text) =>
        subject.isIn(text) ? undefined : text,
      );
      await records.partitions.save({ ...partition, label, description });
    }
  }

  const originals = files.length > 0 ? await records.files.list({ kind: 'original' }) : [];
  for (const { sha256 } of originals.filter(({ id }) => files.includes(id))) {
    await records.erasures.bury({ sha256s: [sha256] });
  }
  for (const id of files) {
    await records.files.remove({ id });
  }
}

/** Member names are the schema's, not the person's. */
function valuesOf(value: unknown): unknown[] {
  return typeof value === 'object' && value !== null
    ? Object.values(value).flatMap(valuesOf)
    : [value];
}

/** An item of a list goes whole, since the rest of it is about the same thing. */
function without(subject: Subject, document: JsonObject): JsonObject {
  const holds = (value: unknown) => valuesOf(value).some((part) => subject.isIn(part));
  const members = Object.entries(document).flatMap(([name, value]) => {
    if (Array.isArray(value)) {
      return [[name, value.filter((item) => !holds(item))]];
    }
    if (isJsonObject(value)) {
      return [[name, without(subject, value)]];
    }
    return holds(value) ? [] : [[name, value]];
  });
  return Object.fromEntries(members);
}
