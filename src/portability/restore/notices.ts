import { DESCRIPTOR_PATH } from '../../pcp/context-descriptor.ts';
import { AUDIT_PATH, RECEIPTS_PATH } from '../../pcp/manifest.ts';
import { isHuman } from '../../pcp/names.ts';
import { HEALTH_NAMESPACE } from '../../pcp/scopes.ts';
import type { Context } from '../../store/host/contexts.ts';
import { custodyWarnings } from '../import/notices.ts';
import { quoted } from '../source/faults.ts';
import type { Plan } from './plan.ts';
import { profileExtensionsOf } from './profiles.ts';

/** What the person must hear before anything is written (PCP §8.4 item 1, §9.2.3 item 5). */
export function warningsAbout(plan: Plan, target: Context): string[] {
  const { kind, controller, encryption } = plan.archive.manifest.context;
  const warnings = custodyWarnings(target, encryption.readable_by);
  if (controller !== target.controller || kind !== target.kind) {
    warnings.push(
      `${target.handle} becomes a ${kind} context that ${controller} controls, and you become ${plan.steward} in it.`,
    );
  }
  if (kind !== target.kind) {
    warnings.push(`Assistants that were approved for a ${target.kind} context lose their access.`);
  }
  const { omitted = [] } = plan.archive.manifest;
  if (omitted.length > 0) {
    const categories = omitted.slice(0, 10).map(({ what }) => quoted(what));
    warnings.push(`The archive says that it lacks ${categories.join(', ')}.`);
  }
  const [stray, ...more] = straysIn(plan);
  if (stray) {
    const others = more.length > 0 ? ` and ${more.length} more` : '';
    warnings.push(`PCP has no place for ${quoted(stray)}${others}, which will be left out.`);
  }
  return warnings;
}

/** What is left to do afterwards. */
export function nextSteps(plan: Plan): string[] {
  const { descriptor, manifest } = plan.archive;
  const steps = ['Archives hold no grants: connect your assistants again.'];
  const others = descriptor.principals.filter(
    ({ id, status }) => isHuman(id) && status === 'active' && id !== plan.steward,
  );
  if (others.length > 0) {
    steps.push('Other members can sign in once you invite them: holdall member invite ID.');
  }
  for (const { id } of manifest.connections ?? []) {
    steps.push(`The connection ${id} is not active: set it up and authorize it again.`);
  }
  for (const { namespace, schema } of profileExtensionsOf(plan)) {
    if (!schema && namespace !== HEALTH_NAMESPACE) {
      steps.push(`The profile ${namespace} is kept. To serve it, add its schema and enable it.`);
    }
  }
  return steps;
}

function straysIn({ archive }: Plan): string[] {
  const { path, changes, extensions = [] } = archive.manifest.profile;
  const named = [
    DESCRIPTOR_PATH,
    AUDIT_PATH,
    RECEIPTS_PATH,
    path,
    changes,
    ...extensions.map((listing) => listing.path),
  ];
  const used = new Set(named.map((name) => name && archive.file(name)));
  return archive.files
    .filter(
      (file) =>
        !used.has(file) && !/^(memory|history|revisions|extensions|connections)\//.test(file.name),
    )
    .map(({ name }) => name);
}
