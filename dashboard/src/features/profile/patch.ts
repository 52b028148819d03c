export type Json = Record<string, unknown>;

export function isObject(value: unknown): value is Json {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The merge patch with only what was edited, so that it undoes no change made meanwhile. */
export function patchFrom(before: Json, after: Json): Json {
  const changed = Object.keys({ ...before, ...after }).filter(
    (key) => JSON.stringify(before[key]) !== JSON.stringify(after[key]),
  );
  return Object.fromEntries(
    changed.map((key) => {
      const [old, now] = [before[key], after[key]];
      return [key, isObject(old) && isObject(now) ? patchFrom(old, now) : (now ?? null)];
    }),
  );
}
