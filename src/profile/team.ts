import { isController } from '../access/caller.ts';
import type { Call } from '../access/operation.ts';
import { PcpError } from '../pcp/errors.ts';
import { type JsonObject, without, withoutAbsent } from '../pcp/json.ts';
import { isSameJson } from '../pcp/merge-patch.ts';
import { DEFAULT_PARTITION, isHumanOrAgent } from '../pcp/names.ts';
import { invalidInput } from '../pcp/validation.ts';
import type { ContextRecords } from '../store/context/context-records.ts';
import type { Principal } from '../store/context/principals.ts';
import { mayRead } from './scopes.ts';

const FROM_CONTEXT = ['controller', 'members'];

/** A team's controller and members come from the context itself, so they are never out of date. */
export async function withMembers(call: Call, profile: JsonObject): Promise<JsonObject> {
  const { controller } = call.caller.context;
  const members = (await call.records.principals.all())
    .filter(({ id, status }) => status === 'active' && isHumanOrAgent(id))
    .map((member) =>
      withoutAbsent({
        principal: member.id,
        display_name: member.displayName ?? undefined,
        role: roleOf(member, controller),
      }),
    );
  return { ...profile, controller, members };
}

function roleOf({ id, isAdmin }: Principal, controller: string): string {
  if (id === controller) {
    return 'controller';
  }
  return isAdmin ? 'admin' : 'member';
}

/** A client may send back the whole profile as it read it, but cannot change who is in the team. */
export async function withoutMembers(call: Call, patch: JsonObject): Promise<JsonObject> {
  const shown = mayRead(call.caller, 'team') ? await withMembers(call, {}) : {};
  const faults = FROM_CONTEXT.filter(
    (name) => name in patch && !isSameJson(patch[name], shown[name]),
  );
  if (faults.length > 0) {
    throw invalidInput(faults.map((name) => `patch.${name}: comes from the context; leave it out`));
  }
  return without(patch, FROM_CONTEXT);
}

/** Every member's assistant reads the profile, so a scope that anyone can grant is not enough. */
export async function requireEditor({ caller }: Call, records: ContextRecords): Promise<void> {
  const { context, principal, onBehalfOf } = caller;
  if (context.kind === 'personal' || !context.features.includes('partitions')) {
    return;
  }
  const editors = (await records.partitions.access())
    .filter(({ partition, rights }) => partition === DEFAULT_PARTITION && rights.includes('write'))
    .map((entry) => entry.principal);
  const isEditor = editors.includes(principal) && editors.includes(onBehalfOf ?? principal);
  if (!isEditor && !isController(caller)) {
    const who = 'the controller and those who may write in the bucket default';
    throw new PcpError('forbidden', `only ${who} can change the profile`);
  }
}
