import { nameKey } from '../pcp/links.ts';
import type { GrantView } from '../people/grant-view.ts';
import { isToken, listGrants, revokeGrant } from '../people/grants.ts';
import { UsageError } from './failure.ts';
import { spellBuckets } from './grant-limits.ts';
import type { JsonOption } from './options.ts';
import { localTime, printListing, say } from './output.ts';
import type { Session } from './session.ts';

/** `token` and `grants` share these: a token is one kind of grant. */
type Kind = 'token' | undefined;

async function grantsOf(session: Session, kind: Kind, all = false): Promise<GrantView[]> {
  const { grants } = await session.run(listGrants, { include_ended: all });
  return grants.filter((grant) => !kind || isToken(grant));
}

export async function printGrants(
  session: Session,
  options: JsonOption & { all?: boolean },
  kind?: Kind,
): Promise<void> {
  const grants = await grantsOf(session, kind, options.all);
  await printListing(options, {
    json: { grants },
    heading: ['NAME', 'KIND', 'STATUS', 'LAST USED', 'EXPIRES', 'ID', 'TOOLS', 'BUCKETS', 'SCOPES'],
    rows: grants.map((grant) => [
      session.context.kind === 'personal'
        ? grant.client.name
        : `${grant.client.name} (${grant.principal})`,
      grant.kind,
      grant.status,
      grant.last_used ? localTime(grant.last_used) : 'never',
      describeEnd(grant),
      grant.id,
      grant.toolset,
      `${spellBuckets(grant)}${grant.needs_review ? ' (reviewed)' : ''}`,
      grant.scopes.join(' '),
    ]),
    whenEmpty: `No ${kind ?? 'grant'} is in force.`,
  });
}

function describeEnd({ expires, idle_until }: GrantView): string {
  const ends = [idle_until && `${localTime(idle_until)} if unused`, expires && localTime(expires)];
  return ends.filter(Boolean).join(', else ') || 'never';
}

export async function findGrant(
  session: Session,
  nameOrId: string,
  kind?: Kind,
): Promise<GrantView> {
  const matches = withIdOrName(await grantsOf(session, kind), nameOrId);
  const [grant] = matches;
  if (!grant) {
    const listing = kind ? 'holdall token list' : 'holdall grants';
    throw new UsageError(`no ${kind ?? 'grant'} in force has that name or id. See: ${listing}`);
  }
  if (matches.length > 1) {
    const ids = matches.map((match) => match.id).join(', ');
    throw new UsageError(`several grants have that name. Name one by its id: ${ids}`);
  }
  return grant;
}

/** Every grant that a client has had: what it did matters most once it has been disconnected. */
export async function grantsEverOf(session: Session, nameOrId: string): Promise<GrantView[]> {
  const matches = withIdOrName(await grantsOf(session, undefined, true), nameOrId);
  if (matches.length === 0) {
    throw new UsageError('no grant has that name or id. See: holdall grants --all');
  }
  return matches;
}

/** The id comes first: a client chooses its own name, and could pick another's id. */
function withIdOrName(grants: GrantView[], nameOrId: string): GrantView[] {
  const byId = grants.find((grant) => grant.id === nameOrId);
  return byId ? [byId] : withName(grants, nameOrId.trim());
}

/** The dashboard writes `claude-code` as Claude Code. */
function withName(grants: GrantView[], name: string): GrantView[] {
  const alike = grants.filter(({ client }) => nameKey(client.name) === nameKey(name));
  const exact = alike.filter(({ client }) => client.name === name);
  return exact.length > 0 ? exact : alike;
}

export async function revokeByName(session: Session, nameOrId: string, kind?: Kind): Promise<void> {
  const grant = await findGrant(session, nameOrId, kind);
  await session.run(revokeGrant, { id: grant.id });
  say(`Revoked ${grant.client.name}. Its next request is refused.`);
}
