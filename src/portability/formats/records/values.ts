// Exports leave members out, null them or change their types without notice, so nothing is assumed.
import { isJsonObject, type JsonObject } from '../../../pcp/json.ts';

/** Empty for anything but a string or a number. */
export function textOf(value: unknown): string {
  return typeof value === 'string' || typeof value === 'number' ? String(value).toWellFormed() : '';
}

export function objectOf(value: unknown): JsonObject {
  return isJsonObject(value) ? value : {};
}

/** A lone value counts as a list of one. */
export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [value ?? []].flat();
}

export function objectsOf(value: unknown): JsonObject[] {
  return listOf(value).filter(isJsonObject);
}

/** One line of at most `length` characters, or nothing. */
export function lineOf(value: unknown, length = 256): string | undefined {
  const line = textOf(value).slice(0, length).replace(/\s+/g, ' ').trim();
  return line.toWellFormed() || undefined;
}

export function tagsOf(...values: unknown[]): string[] | undefined {
  const tags = values.flatMap(listOf).flatMap((value) => lineOf(value, 100) ?? []);
  return tags.length > 0 ? [...new Set(tags)] : undefined;
}

export function paragraphs(...texts: string[]): string {
  return texts.filter((text) => text.trim() !== '').join('\n\n');
}
