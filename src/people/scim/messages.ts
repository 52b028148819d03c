// What Holdall reads of SCIM's requests (RFC 7644), as Okta and Entra ID word them.
import { z } from 'zod';
import { isJsonObject, type JsonObject } from '../../pcp/json.ts';
import { invalidInput, validate } from '../../pcp/validation.ts';

export const USER_SCHEMA = 'urn:ietf:params:scim:schemas:core:2.0:User';

/** Entra ID sends "True" and "False". */
const activeSchema = z.union(
  [z.boolean(), z.stringbool({ truthy: ['true'], falsy: ['false'] })],
  'active: must be true or false',
);

/** An attribute's name has no case, and may follow its schema's (RFC 7644 §3.10). */
function isNamed(given: unknown, name: string): boolean {
  const spellings = [name, `${USER_SCHEMA}:${name}`].map((spelling) => spelling.toLowerCase());
  return typeof given === 'string' && spellings.includes(given.trim().toLowerCase());
}

export function attributeOf(resource: JsonObject, name: string): unknown {
  return Object.entries(resource).find(([given]) => isNamed(given, name))?.[1];
}

/** Undefined where the resource does not say. */
export function activeIn(resource: JsonObject): boolean | undefined {
  return validate(activeSchema.optional(), attributeOf(resource, 'active'));
}

/** Whatever else a patch holds is passed over, so that it cannot get in a deactivation's way. */
export function activeAfter(patch: JsonObject): boolean | undefined {
  const operations = attributeOf(patch, 'Operations');
  if (!Array.isArray(operations) || !operations.every(isJsonObject)) {
    throw invalidInput(['Operations: must be a list of objects']);
  }
  return operations.map(activeSetBy).findLast((active) => active !== undefined);
}

/** Entra ID names the attribute in `path`, and Okta inside `value`. */
function activeSetBy(operation: JsonObject): boolean | undefined {
  const path = attributeOf(operation, 'path');
  const value = attributeOf(operation, 'value');
  if (isNamed(path, 'active')) {
    return validate(activeSchema, value);
  }
  return !path && isJsonObject(value) ? activeIn(value) : undefined;
}

/** The one filter by which a provider finds a person. */
export function userNameIn(filter: string): string {
  const [, attribute, userName] = /^\s*(\S+) eq "((?:[^"\\]|\\.)*)"\s*$/i.exec(filter) ?? [];
  if (userName === undefined || !isNamed(attribute, 'userName')) {
    throw invalidInput(['filter: only userName eq "…" is supported; match people by userName']);
  }
  // No member's id has any other character that JSON escapes.
  return userName.replaceAll('\\/', '/');
}
