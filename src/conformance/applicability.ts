import type { Target } from './client/locate.ts';
import type { Evidence } from './evidence.ts';
import type { Condition } from './requirements/row.ts';
import { REQUIREMENTS } from './requirements.ts';

/** Sets aside the requirements of profiles and features that discovery does not declare. */
export function setAsideInapplicable(target: Target, evidence: Evidence): void {
  const conditions = conditionsOf(target);
  for (const { id, appliesTo } of REQUIREMENTS) {
    if (!appliesTo.some((condition) => conditions[condition][0])) {
      const cases = appliesTo.map((condition) => conditions[condition][1]);
      evidence.inapplicable(id, `only ${cases.join(' or ')}`);
    }
  }
}

function conditionsOf(target: Target): Record<Condition, [holds: boolean, when: string]> {
  const { kind, controller_type, features, connections, encryption } = target.context;
  const { extensions, profile_extensions, alternate_endpoints } = target.context;
  const uses = (feature: string): [boolean, string] => [
    features.includes(feature),
    `with the feature ${feature}`,
  ];
  return {
    all: [true, 'always'],
    personal: [kind !== 'team', 'for personal and work contexts'],
    team: [kind === 'team', 'for team contexts'],
    partitions: uses('partitions'),
    review: uses('review'),
    delegation: uses('delegation'),
    // Discovery does not tell, so the checks of these tools find out.
    export_create: [true, 'with that tool'],
    erase_request: [true, 'with that tool'],
    extensions: [extensions.length + profile_extensions.length > 0, 'with extensions'],
    connections: [connections.length > 0, 'with connections'],
    user: [encryption.key_custody === 'user', 'under user custody'],
    device: [encryption.key_custody === 'device', 'under device custody'],
    org: [kind !== 'personal' && controller_type !== 'human', 'where an organization has control'],
    multi: [target.isMulti, 'for hosts of several contexts'],
    local: [target.isLocal, "for servers on one's own machine"],
    routes: [alternate_endpoints.length > 0, 'with alternate endpoints'],
  };
}
