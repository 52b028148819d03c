import { nameKey } from '../pcp/links.ts';
import { listMembers } from '../people/members.ts';
import { UsageError } from './failure.ts';
import type { Session } from './session.ts';

/** A member goes by their id, or as the dashboard shows them. What names nobody stays as it is. */
export async function memberId({ run }: Session, typed: string): Promise<string> {
  const { members } = await run(listMembers, { include_removed: true });
  // Even a removed member's id never comes to mean somebody else.
  if (members.some(({ id }) => id === typed || id === `human:${typed}`)) {
    return typed;
  }
  const ids = members
    .filter(({ status }) => status !== 'removed')
    .filter(({ id, display_name = id }) =>
      [id.replace(/^human:/, ''), display_name].map(nameKey).includes(nameKey(typed)),
    )
    .map(({ id }) => id);
  if (ids.length > 1) {
    throw new UsageError(`several members go by that name. Give an id: ${ids.join(', ')}`);
  }
  return ids[0] ?? typed;
}
