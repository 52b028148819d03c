import { z } from 'zod';
import { controllerInPerson, defineOperation } from '../access/operation.ts';
import { PcpError } from '../pcp/errors.ts';
import { MAX_PROFILE_BYTES } from '../pcp/limits.ts';
import { namespaceSchema } from '../pcp/names.ts';
import { HEALTH_NAMESPACE, profileCategory, profileScope } from '../pcp/scopes.ts';
import { invalidInput } from '../pcp/validation.ts';
import type { ProfileExtension } from '../store/context/profiles.ts';
import { documentSchema } from './get-profile.ts';
import { compileSchema } from './json-schema.ts';
import { findExtension, refuseReserved } from './namespaces.ts';

const extensionViewSchema = z.object({
  namespace: z.string(),
  enabled: z.boolean(),
  scopes: z.array(z.string()),
  schema: documentSchema.optional(),
});

function view(extension: ProfileExtension): z.infer<typeof extensionViewSchema> {
  const { namespace, enabled, schema } = extension;
  const scopes = [profileScope(namespace, 'read'), profileScope(namespace, 'write')];
  return { namespace, enabled, schema, scopes };
}

export const listExtensions = defineOperation({
  action: 'profile.extension.list',
  input: z.object({}),
  output: z.object({ extensions: z.array(extensionViewSchema) }),
  admit: controllerInPerson,
  categories: [],
  async run(call) {
    return { extensions: (await call.records.profiles.extensions()).map(view) };
  },
});

/** Registers a third party's namespace (PCP §4.5), or gives it a new schema. */
export const registerExtension = defineOperation({
  action: 'profile.extension.register',
  input: z.object({
    namespace: namespaceSchema.refine(
      (name) => !name.startsWith('pcp.'),
      'PCP reserves pcp.*; use a name of your own, such as org.example.pets',
    ),
    schema: documentSchema,
  }),
  output: extensionViewSchema,
  admit: controllerInPerson,
  categories: [],
  async run(call, { namespace, schema }) {
    call.trail.category(profileCategory(namespace));
    if (Buffer.byteLength(JSON.stringify(schema)) > MAX_PROFILE_BYTES) {
      throw new PcpError('too_large', `a schema holds at most ${MAX_PROFILE_BYTES} bytes`);
    }
    const check = await compileSchema(schema);

    return call.commit(async (records) => {
      const stored = await records.profiles.document(namespace);
      const violations = stored ? check(stored) : [];
      if (violations.length > 0) {
        throw invalidInput([
          'the stored document fails this schema; change it first',
          ...violations,
        ]);
      }
      const enabled = (await findExtension(records, namespace))?.enabled ?? true;
      await records.profiles.saveExtension({ namespace, enabled, schema });
      return view({ namespace, enabled, schema });
    });
  },
});

/** A disabled extension keeps its document, but nobody can read or change it (PCP §4.6). */
function switchExtension(action: string, enabled: boolean) {
  return defineOperation({
    action,
    input: z.object({ namespace: namespaceSchema }),
    output: extensionViewSchema,
    admit: controllerInPerson,
    categories: [],
    run(call, { namespace }) {
      refuseReserved(namespace);
      return call.commit(async (records) => {
        const extension = await findExtension(records, namespace);
        // A restored extension comes without its schema.
        if (!extension || (!extension.schema && namespace !== HEALTH_NAMESPACE)) {
          throw new PcpError(
            'not_found',
            'no schema has that name; add the extension with its schema',
          );
        }
        call.trail.category(profileCategory(namespace));
        await records.profiles.saveExtension({ ...extension, enabled });
        return view({ ...extension, enabled });
      });
    },
  });
}

export const enableExtension = switchExtension('profile.extension.enable', true);
export const disableExtension = switchExtension('profile.extension.disable', false);
