import { isDeepStrictEqual } from 'node:util';
import { type JsonObject, without } from '../../pcp/json.ts';
import { coreProfileSchema, teamProfileSchema } from '../../pcp/profile-schemas.ts';
import { HEALTH_NAMESPACE } from '../../pcp/scopes.ts';
import { check, type Run } from '../run.ts';
import { Inapplicable, needed } from '../stops.ts';

async function profileOf(run: Run) {
  const { kind, profile } = run.target.context;
  if (kind === 'team' && profile === 'none') {
    throw new Inapplicable('only with a profile');
  }
  return run.main.get('profile_get');
}

async function expectProfile(run: Run, expected: string, wanted: JsonObject | null) {
  const { profile } = await profileOf(run);
  const undated = (document: JsonObject | null) => document && without(document, ['updated']);
  run.expect('PROF-03', expected, isDeepStrictEqual(undated(profile), undated(wanted)));
}

/** On the time zone, which both kinds of profile have. The old value is put back. */
async function checkMerging(run: Run, before: JsonObject): Promise<void> {
  const setZone = (timezone: unknown) => run.main.get('profile_update', { patch: { timezone } });
  const timezone = before.timezone === 'Etc/UTC' ? 'Etc/GMT' : 'Etc/UTC';
  const warning = 'a changed timezone in the profile; set it back';
  run.leftBehind.push(warning);
  try {
    await setZone(timezone);
    await expectProfile(run, 'a patch changes only its members', { ...before, timezone });
    await setZone(null);
    await expectProfile(run, 'null deletes a member', without(before, ['timezone']));
  } finally {
    await setZone(before.timezone ?? null);
    run.leftBehind.splice(run.leftBehind.indexOf(warning), 1);
  }
}

export const PROFILE_CHECKS = [
  check(['PROF-01'], async (run) => {
    const { profile_type: type, profile } = await profileOf(run);
    run.expect('PROF-01', 'the profile is of the type core', type === 'core', type);
    run.expectShape('PROF-01', 'it is valid or empty', coreProfileSchema.nullable(), profile);
  }),

  check(['PROF-02'], async (run) => {
    const profile = needed((await profileOf(run)).profile, 'needs a profile that is filled in');
    run.expectShape('PROF-02', 'the team profile is valid', teamProfileSchema, profile);
  }),

  check(['PROF-05'], async (run) => {
    const { profile } = await profileOf(run);
    needed(!profile?.name, 'needs a context whose profile is empty');
    run.expect(
      'PROF-05',
      'an empty profile is null',
      profile === null,
      'a document without a name',
    );
  }),

  check(['PROF-03'], async (run) => {
    const { profile } = await profileOf(run);
    const invalid = await run.main.call('profile_update', { patch: { timezone: 7 } });
    const isRefused = invalid.missingScopes ?? invalid.code === 'forbidden';
    needed(!isRefused, 'needs a --token that may change the profile');
    const isExplained = invalid.code === 'invalid_input' && !!invalid.violations?.length;
    run.expect('PROF-03', 'a bad patch gives violations', isExplained, invalid.summary);
    await expectProfile(run, 'a bad patch changes nothing', profile);
    // No patch can make a profile empty again.
    await checkMerging(run, needed(profile, 'needs a profile that is filled in'));
  }),

  check(['PROF-06'], async (run) => {
    if (run.target.context.profile_extensions.length === 0) {
      throw new Inapplicable('only with profile extensions');
    }
    const namespaces = Object.keys((await profileOf(run)).extensions ?? {});
    const narrow = run.as('narrow');
    needed(namespaces.length > 0, 'needs data in an extension that --token may read');
    const unasked = await narrow.get('profile_get');
    const asked = await narrow.probe('profile_get', { namespaces });
    const shown = Object.keys({ ...unasked.extensions, ...asked.value?.extensions });
    run.expect('PROF-06', 'the base scope shows no extension', shown.length === 0, shown.join());
  }),

  check(['PROF-08'], async (run) => {
    const { extensions = {} } = await profileOf(run);
    const reserved = [...run.target.context.profile_extensions, ...Object.keys(extensions)].filter(
      (namespace) => namespace.startsWith('pcp.') && namespace !== HEALTH_NAMESPACE,
    );
    run.expect('PROF-08', 'no reserved namespace is served', !reserved.length, reserved.join());
    if (run.options.allowWrites) {
      const update = await run.main.probe('profile_update', { namespace: 'pcp.legal', patch: {} });
      run.expect('PROF-08', 'a reserved namespace takes no update', !update.succeeded);
    }
  }),
];
