import { usePlace } from '../api/place.ts';
import { useRead } from '../api/queries.ts';
import type { Bucket, SessionContext } from '../api/types.ts';
import { capitalized, spelledOut } from '../words/text.ts';
import { ASSISTANTS } from './connect/assistants.ts';

export const MAIN_BUCKET = 'default';

/** The clients through which a person acts directly. */
const IN_PERSON = ['web', 'cli'];

export function contextName(context: SessionContext, all: readonly SessionContext[]): string {
  const isOnlyPersonal =
    context.kind === 'personal' && all.filter(({ kind }) => kind === 'personal').length === 1;
  return isOnlyPersonal ? 'Personal memory' : spelledOut(context.handle);
}

export function bucketName({ name, label }: Pick<Bucket, 'name' | 'label'>): string {
  return label ?? spelledOut(name);
}

export function clientName(client: string): string {
  return ASSISTANTS.find(({ id }) => id === client)?.name ?? client.replace(/^api:/, '');
}

export function isInPerson(client: string | undefined): boolean {
  return client === undefined || IN_PERSON.includes(client);
}

/** The name that the server stamps on what a grant's client writes. */
export function writerName(client: string): string {
  return isInPerson(client.toLowerCase()) ? `${client} (client)` : client;
}

interface Actor {
  principal?: string;
  client?: string;
  /** A client chooses its own name, and one that calls itself "web" must not pass for a person. */
  isGrant?: boolean;
}

/** Turns the ids in an answer into what a person would call them. */
export function useNames() {
  const { principal: me, needs_unlock } = usePlace();
  const options = { enabled: !needs_unlock };
  const buckets = useRead('GET /partitions', {}, options).data?.buckets ?? [];
  const members = useRead('GET /principals', {}, options).data?.members ?? [];

  function member(id: string): string {
    const known = members.find((other) => other.id === id)?.display_name;
    return known ?? (id.startsWith('service:') ? 'Holdall' : capitalized(id.replace(/^\w+:/, '')));
  }

  return {
    buckets,
    members,
    member,
    bucket: (name = MAIN_BUCKET) =>
      bucketName(buckets.find((other) => other.name === name) ?? { name }),
    may: (right: Bucket['access'][number], name = MAIN_BUCKET) =>
      buckets.some((bucket) => bucket.name === name && bucket.access.includes(right)),
    /** Who did something: "You", "Ana", "Claude" or "Ana’s Claude". */
    actor({ principal = me, client, isGrant }: Actor = {}): string {
      if (
        client === undefined ||
        (isInPerson(client) && !isGrant) ||
        principal.startsWith('service:')
      ) {
        return principal === me ? 'You' : member(principal);
      }
      return principal === me ? clientName(client) : `${member(principal)}’s ${clientName(client)}`;
    },
  };
}

export type Names = ReturnType<typeof useNames>;

export function writableBuckets({ buckets }: Names): [string, string][] {
  return buckets
    .filter(({ access }) => access.includes('write') || access.includes('propose'))
    .map((bucket) => [bucket.name, bucketName(bucket)]);
}
