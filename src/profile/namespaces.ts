import type { z } from 'zod';
import { PcpError } from '../pcp/errors.ts';
import { isJsonObject, type JsonObject } from '../pcp/json.ts';
import { PCP_VERSION } from '../pcp/names.ts';
import {
  coreProfileSchema,
  healthProfileSchema,
  isProfileType,
  teamProfileSchema,
} from '../pcp/profile-schemas.ts';
import { HEALTH_NAMESPACE } from '../pcp/scopes.ts';
import { invalidInput, violationsOf } from '../pcp/validation.ts';
import type { ContextRecords } from '../store/context/context-records.ts';
import type { ProfileExtension } from '../store/context/profiles.ts';
import { type Check, compileSchema } from './json-schema.ts';

const PROFILE_SCHEMAS = { core: coreProfileSchema, team: teamProfileSchema };

export interface DocumentRules {
  check: Check;
  /** What a new document holds before its first patch. */
  blank: JsonObject;
}

/** PCP §4.6: a `pcp.*` namespace stays empty until its schema is published. */
export function isReserved(namespace: string): boolean {
  return namespace.startsWith('pcp.') && namespace !== HEALTH_NAMESPACE;
}

export function refuseReserved(namespace: string): void {
  if (isReserved(namespace)) {
    throw invalidInput([
      `namespace: PCP reserves pcp.*, and only ${HEALTH_NAMESPACE} has a schema and may hold data`,
    ]);
  }
}

export async function findExtension(
  records: ContextRecords,
  namespace: string,
): Promise<ProfileExtension | undefined> {
  return (await records.profiles.extensions()).find((known) => known.namespace === namespace);
}

/** The schema that the owner registered, if any. Throws for a namespace that takes no data now. */
export async function schemaInForce(
  records: ContextRecords,
  namespace: string,
): Promise<JsonObject | undefined> {
  if (isProfileType(namespace)) {
    return undefined;
  }
  refuseReserved(namespace);
  const extension = await findExtension(records, namespace);
  if (!extension?.enabled) {
    throw new PcpError('not_found', 'that extension is not enabled here; the owner can enable it');
  }
  return extension.schema;
}

export async function rulesFor(namespace: string, schema?: JsonObject): Promise<DocumentRules> {
  const versioned = { pcp_version: PCP_VERSION };
  if (schema) {
    const hasVersion = isJsonObject(schema.properties) && 'pcp_version' in schema.properties;
    return { check: await compileSchema(schema), blank: hasVersion ? versioned : {} };
  }
  const own: z.ZodType = isProfileType(namespace)
    ? PROFILE_SCHEMAS[namespace]
    : healthProfileSchema;
  return { check: (document) => violationsOf(own, document), blank: versioned };
}
