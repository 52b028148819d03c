import { z } from 'zod';
import { type Call, defineOperation } from '../access/operation.ts';
import { isJsonObject, type JsonObject } from '../pcp/json.ts';
import { isProfileType, profileTypeSchema } from '../pcp/profile-schemas.ts';
import { profileCategory, profileOf } from '../pcp/scopes.ts';
import { DAMAGED, orDamaged } from '../store/context/damage.ts';
import { admitForAny, mayRead, namesExtension } from './scopes.ts';
import { withMembers } from './team.ts';

export const documentSchema = z.record(z.string(), z.unknown());

/** Null when there is none yet (PCP §4.4), and undefined when the caller may not read it. */
export async function readProfile(call: Call): Promise<JsonObject | null | undefined> {
  const type = profileOf(call.caller.context.kind);
  const profile = await readDocument(call, type);
  return profile && type === 'team' ? withMembers(call, profile) : profile;
}

async function readDocument(call: Call, namespace: string): Promise<JsonObject | null | undefined> {
  if (!mayRead(call.caller, namespace)) {
    return undefined;
  }
  call.trail.category(profileCategory(namespace));
  return (await call.records.profiles.document(namespace)) ?? null;
}

export const getProfile = defineOperation({
  action: 'profile_get',
  input: z.object({
    namespaces: z
      .array(z.string().max(100))
      .max(100)
      .optional()
      .describe('Extensions to include, such as pcp.health. Default: all that you may read.'),
  }),
  output: z.object({
    profile_type: profileTypeSchema,
    profile: documentSchema.nullable(),
    extensions: z.record(z.string(), documentSchema),
    omitted: z
      .array(z.string())
      .optional()
      .describe('What was asked for, but is not enabled or not covered by your scopes.'),
  }),
  admit(caller, rawInput) {
    const asked = isJsonObject(rawInput) ? [rawInput.namespaces].flat() : [];
    return admitForAny(caller, 'read', asked.find(namesExtension));
  },
  categories: [],
  async run(call, { namespaces }) {
    const type = profileOf(call.caller.context.kind);
    const profile = await readProfile(call);
    const omitted = profile === undefined ? [profileCategory(type)] : [];

    const enabled = (await call.records.profiles.extensions())
      .filter((extension) => extension.enabled)
      .map((extension) => extension.namespace);
    const extensions: Record<string, JsonObject> = {};
    for (const namespace of new Set(namespaces?.filter(isExtension) ?? enabled)) {
      const document = enabled.includes(namespace)
        ? await orDamaged(() => readDocument(call, namespace))
        : undefined;
      if (document === DAMAGED) {
        omitted.push(profileCategory(namespace));
      } else if (document) {
        extensions[namespace] = document;
      } else if (document === undefined && namespaces) {
        omitted.push(profileCategory(namespace));
      }
    }

    call.trail.count({ returned: Object.keys(extensions).length + (profile ? 1 : 0) });
    return {
      profile_type: type,
      profile: profile ?? null,
      extensions,
      ...(omitted.length > 0 && { omitted }),
    };
  },
});

/** Models often list the profile itself too, which comes in any case. */
function isExtension(namespace: string): boolean {
  return !isProfileType(namespace);
}
