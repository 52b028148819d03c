import { isJsonObject, type JsonObject } from '../pcp/json.ts';
import type { FlatSchema } from './published-schema.ts';

const MAX_NAMED_ARGUMENTS = 10;

/** In a merge patch, and in text to find, what looks blank is what the caller means. */
function isVerbatim(name: string, args: JsonObject): boolean {
  return name === 'patch' || (name === 'find' && args.mode === 'replace_text');
}

/**
 * Undoes what clients do to good calls: lists and numbers sent as strings, and unused options
 * filled with blanks. A blank option stays present as `undefined`, so that an update can tell it
 * from one that was left out.
 */
export function readLeniently(schema: FlatSchema, args: JsonObject): JsonObject {
  const entries = Object.entries(args).map(([name, sent]) => {
    const member = memberOf(schema, name);
    if (!member) {
      return [name, sent];
    }
    const value = decode(member, sent);
    if (isVerbatim(name, args)) {
      return [name, value];
    }
    if (!schema.required?.includes(name) && isBlank(value, member)) {
      return [name, undefined];
    }
    return [name, isJsonObject(value) ? readLeniently(member, value) : value];
  });
  return Object.fromEntries(entries);
}

/** The arguments that a tool does not have, leaving aside blank ones. */
export function unknownArguments(schema: FlatSchema, args: JsonObject): string[] {
  return Object.keys(args)
    .filter((name) => !memberOf(schema, name) && !isBlank(args[name], {}))
    .slice(0, MAX_NAMED_ARGUMENTS)
    .map((name) => name.slice(0, 64).toWellFormed());
}

function memberOf({ properties = {} }: FlatSchema, name: string): FlatSchema | undefined {
  return Object.hasOwn(properties, name) ? properties[name] : undefined;
}

/** Only where the schema wants something other than a string: text is never reinterpreted. */
function decode(schema: FlatSchema, value: unknown): unknown {
  if (typeof value !== 'string' || schema.type === 'string' || schema.type === undefined) {
    return value;
  }
  try {
    return JSON.parse(schema.type === 'boolean' ? value.toLowerCase() : value);
  } catch {
    return value;
  }
}

function isBlank(value: unknown, schema: FlatSchema): boolean {
  if (typeof value === 'string') {
    return value.trim() === '' || value === 'null';
  }
  if (value === 0) {
    return (schema.minimum ?? 0) > 0;
  }
  return value === null || (typeof value === 'object' && Object.keys(value).length === 0);
}
