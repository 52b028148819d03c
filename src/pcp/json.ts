export type JsonObject = Record<string, unknown>;

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function without(object: JsonObject, names: readonly string[]): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([name]) => !names.includes(name)));
}

/** Drops members that are `undefined` or `null`, for shapes that leave absent members out. */
export function withoutAbsent<T extends object>(value: T): Present<T> {
  const present: Partial<T> = {};
  for (const name in value) {
    if (value[name] != null) {
      present[name] = value[name];
    }
  }
  return present as Present<T>;
}

type Present<T> = { [K in keyof T]: null extends T[K] ? NonNullable<T[K]> | undefined : T[K] };

/** One UTF-16 unit, as JSON and YAML both spell it inside double quotes. */
export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}
