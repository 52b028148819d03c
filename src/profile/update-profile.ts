import { z } from 'zod';
import { requireScope } from '../access/caller.ts';
import { type Admit, defineOperation } from '../access/operation.ts';
import { PcpError } from '../pcp/errors.ts';
import { isJsonObject, type JsonObject } from '../pcp/json.ts';
import { MAX_PROFILE_BYTES } from '../pcp/limits.ts';
import {
  applyMergePatch,
  changedPointers,
  isSameJson,
  patchedPointers,
} from '../pcp/merge-patch.ts';
import { namespaceSchema } from '../pcp/names.ts';
import { isProfileType } from '../pcp/profile-schemas.ts';
import { profileCategory, profileOf, profileScope } from '../pcp/scopes.ts';
import { toUtc } from '../pcp/time.ts';
import { invalidInput } from '../pcp/validation.ts';
import { documentSchema } from './get-profile.ts';
import { type DocumentRules, refuseReserved, rulesFor, schemaInForce } from './namespaces.ts';
import { admitForAny, mayRead, namesExtension } from './scopes.ts';
import { requireEditor, withoutMembers } from './team.ts';

const input = z.object({
  patch: documentSchema.meta({
    description:
      'A JSON Merge Patch: only the members to change. null deletes one; an array is replaced whole.',
    // Some local models cannot compile a grammar for an object that lists no member.
    properties: { name: { type: 'string', description: 'One of many possible members.' } },
  }),
  namespace: z
    .string()
    .refine(
      (name) => isProfileType(name) || namespaceSchema.safeParse(name).success,
      'must be core, team, or an extension such as pcp.health',
    )
    .optional()
    .describe('An extension such as pcp.health. Default: the profile itself, core or team.'),
});

/** One who may change some document can call the tool, and so gets no challenge (PCP §3.5). */
const admit: Admit = (caller, rawInput) => {
  const namespace = isJsonObject(rawInput) ? rawInput.namespace : undefined;
  return admitForAny(caller, 'write', namesExtension(namespace) ? namespace : undefined);
};

/** PCP §4.3. A caller who may not read the document gets an answer made from its patch alone. */
export const updateProfile = defineOperation({
  action: 'profile_update',
  input,
  output: z.object({ namespace: z.string(), updated: z.string(), changed: z.array(z.string()) }),
  admit,
  categories: [],
  async run(call, { namespace: named, patch: { updated: _setByServer, ...sent } }) {
    const { caller } = call;
    const type = profileOf(caller.context.kind);
    const namespace = named ?? type;
    if (isProfileType(namespace) && namespace !== type) {
      throw invalidInput([`namespace: this context has the ${type} profile`]);
    }
    const patch = namespace === 'team' ? await withoutMembers(call, sent) : sent;
    refuseReserved(namespace);
    requireScope(caller, profileScope(namespace, 'write'));
    call.trail.category(profileCategory(namespace));
    const schema = await schemaInForce(call.records, namespace);
    const rules = await rulesFor(namespace, schema);
    const canRead = mayRead(caller, namespace);
    const now = toUtc(call.now);

    return call.commit(async (records) => {
      await requireEditor(call, records);
      if (!isSameJson(schema, await schemaInForce(records, namespace))) {
        throw new PcpError('conflict', "the extension's schema has just changed; try again");
      }
      const stored = await records.profiles.document(namespace);
      const patched = applyMergePatch(stored ?? rules.blank, patch);
      const document = stamp(patched, now, rules);
      const violations = rules.check(document);
      if (violations.length > 0) {
        throw invalidInput(canRead ? violations : violationsOfPatch(patch, now, rules));
      }
      checkSize(document);

      const changed = changedPointers(stored ?? rules.blank, patched);
      if (changed.length > 0) {
        const { principal, client } = caller;
        const change = { at: now, document: namespace, principal, client, changed };
        await records.profiles.saveDocument(document, change);
      }
      if (!canRead) {
        return { namespace, updated: now, changed: patchedPointers(patch) };
      }
      const kept = changed.length === 0 ? stored?.updated : undefined;
      return { namespace, updated: typeof kept === 'string' ? kept : now, changed };
    });
  },
});

/** Sets `updated`, unless an owner's schema has no room for it. The change log has it then. */
function stamp(document: JsonObject, updated: string, rules: DocumentRules): JsonObject {
  const stamped = { ...document, updated };
  return rules.check(stamped).length > rules.check(document).length ? document : stamped;
}

function violationsOfPatch(patch: JsonObject, now: string, rules: DocumentRules): string[] {
  const alone = stamp(applyMergePatch(rules.blank, patch), now, rules);
  return [
    'the result would be invalid; without the read scope, only faults of the patch alone are listed',
    ...rules.check(alone),
  ];
}

function checkSize(document: JsonObject): void {
  if (Buffer.byteLength(JSON.stringify(document)) > MAX_PROFILE_BYTES) {
    throw new PcpError(
      'too_large',
      `a profile document holds at most ${MAX_PROFILE_BYTES} bytes; save details as pages instead`,
    );
  }
}
