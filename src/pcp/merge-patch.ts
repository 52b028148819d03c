import { isJsonObject, type JsonObject } from './json.ts';

/** RFC 7396: `null` deletes a member, objects merge, and anything else replaces. Copies. */
export function applyMergePatch(target: unknown, patch: JsonObject): JsonObject {
  const members = membersOf(target);
  for (const [name, value] of Object.entries(patch)) {
    if (value === null) {
      members.delete(name);
    } else {
      members.set(name, isJsonObject(value) ? applyMergePatch(members.get(name), value) : value);
    }
  }
  return Object.fromEntries(members);
}

/** JSON Pointers of the members that differ. An array counts as one value, as it does in a patch. */
export function changedPointers(before: unknown, after: unknown, pointer = ''): string[] {
  if (!isJsonObject(before) || !isJsonObject(after)) {
    return isSameJson(before, after) ? [] : [pointer];
  }
  const [earlier, later] = [membersOf(before), membersOf(after)];
  return [...new Set([...earlier.keys(), ...later.keys()])].flatMap((name) =>
    changedPointers(earlier.get(name), later.get(name), extend(pointer, name)),
  );
}

/** JSON Pointers of the members that a patch sets or deletes, whatever it is applied to. */
export function patchedPointers(patch: JsonObject, pointer = ''): string[] {
  return Object.entries(patch).flatMap(([name, value]) =>
    isJsonObject(value) && Object.keys(value).length > 0
      ? patchedPointers(value, extend(pointer, name))
      : [extend(pointer, name)],
  );
}

/** The order of an object's members does not count. */
export function isSameJson(a: unknown, b: unknown): boolean {
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, index) => isSameJson(item, b[index]));
  }
  return isJsonObject(a) && isJsonObject(b) ? changedPointers(a, b).length === 0 : a === b;
}

/** A map, so that a member named "constructor" is not mistaken for the inherited one. */
function membersOf(value: unknown): Map<string, unknown> {
  return new Map(isJsonObject(value) ? Object.entries(value) : []);
}

function extend(pointer: string, name: string): string {
  return `${pointer}/${name.replaceAll('~', '~0').replaceAll('/', '~1')}`;
}
