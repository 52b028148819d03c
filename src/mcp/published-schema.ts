import type { JSONValue } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { isJsonObject, type JsonObject } from '../pcp/json.ts';

/** The part of JSON Schema that every client and model API accepts. */
export type FlatSchema = {
  type?: string;
  description?: string;
  enum?: string[];
  default?: JSONValue;
  minimum?: number;
  maximum?: number;
  items?: FlatSchema;
  properties?: Record<string, FlatSchema>;
  required?: string[];
  additionalProperties?: true;
};

export type ObjectSchema = FlatSchema & { type: 'object' };

export function publishInput(schema: z.ZodType): ObjectSchema {
  const flat = flatten(z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }));
  return { properties: {}, ...flat, type: 'object' };
}

/**
 * Nothing is required at the top: the 1.x TypeScript SDK checks a failure's `structuredContent`
 * against this schema too, and would hide our error behind its own.
 */
export function publishOutput(schema: z.ZodType): ObjectSchema {
  const { properties } = flatten(z.toJSONSchema(schema, { io: 'output', unrepresentable: 'any' }));
  return { type: 'object', properties };
}

/**
 * Drops combinators, references, patterns and length bounds. Each of them makes some client hide
 * the tools or fail to compile its grammar. The strict schema is still enforced on every call.
 */
function flatten(source: JsonObject): FlatSchema {
  const flat: FlatSchema = {};
  if (typeof source.type === 'string') {
    flat.type = source.type;
  }
  if (typeof source.description === 'string') {
    flat.description = source.description;
  }
  if (Array.isArray(source.enum)) {
    flat.enum = source.enum;
  }
  if (source.default !== undefined) {
    flat.default = source.default as JSONValue;
  }
  for (const bound of ['minimum', 'maximum'] as const) {
    const value = source[bound];
    if (typeof value === 'number' && Math.abs(value) < Number.MAX_SAFE_INTEGER) {
      flat[bound] = value;
    }
  }
  if (flat.type === 'array') {
    flat.items = isJsonObject(source.items) ? flatten(source.items) : {};
  }
  if (isJsonObject(source.properties)) {
    const members = Object.entries(source.properties as Record<string, JsonObject>);
    flat.properties = Object.fromEntries(members.map(([name, member]) => [name, flatten(member)]));
  }
  if (Array.isArray(source.required)) {
    flat.required = source.required;
  }
  if (isJsonObject(source.additionalProperties)) {
    flat.additionalProperties = true;
  }
  return flat;
}
