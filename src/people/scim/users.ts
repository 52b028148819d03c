// A provider can find members and suspend them (PCP §9.2.4 item 1). It can let nobody in.
import { z } from 'zod';
import { type Call, defineOperation } from '../../access/operation.ts';
import { PcpError } from '../../pcp/errors.ts';
import type { JsonObject } from '../../pcp/json.ts';
import { isHuman } from '../../pcp/names.ts';
import { invalidInput } from '../../pcp/validation.ts';
import type { ContextRecords } from '../../store/context/context-records.ts';
import type { Principal } from '../../store/context/principals.ts';
import { stepDown } from '../members/offboarding.ts';
import { auditMember } from '../members/roll.ts';
import { organizationInPerson } from '../provider/settings.ts';
import { activeAfter, activeIn, attributeOf, userNameIn } from './messages.ts';

export const MOST_USERS = 200;

const userSchema = z.object({ id: z.string(), userName: z.string(), active: z.boolean() });
const bodySchema = z.record(z.string(), z.unknown());

export type User = z.infer<typeof userSchema>;

const common = { admit: organizationInPerson, worksLocked: true, categories: ['principal'] };

/** A member's id can hold a slash, which a provider would put into a URL as it is. */
function userOf({ id, status }: Principal): User {
  return {
    id: Buffer.from(id).toString('base64url'),
    userName: id.slice('human:'.length),
    active: status === 'active',
  };
}

async function peopleIn(records: ContextRecords): Promise<Principal[]> {
  return (await records.principals.all())
    .filter(({ id, status }) => isHuman(id) && status !== 'removed')
    .sort((a, b) => (a.id < b.id ? -1 : 1));
}

async function usersIn(records: ContextRecords, named?: string): Promise<User[]> {
  return (await peopleIn(records))
    .map(userOf)
    .filter(
      ({ userName }) => named === undefined || userName.toLowerCase() === named.toLowerCase(),
    );
}

async function requirePerson(call: Call, records: ContextRecords, id: string): Promise<Principal> {
  const person = (await peopleIn(records)).find((member) => userOf(member).id === id);
  if (!person) {
    throw new PcpError('not_found', 'no member has that id');
  }
  auditMember(call, person.id);
  return person;
}

export const listUsers = defineOperation({
  ...common,
  action: 'scim.list',
  input: z.object({
    filter: z.string().optional(),
    startIndex: z.coerce.number().int().default(1),
    count: z.coerce.number().int().default(MOST_USERS),
  }),
  output: z.object({ users: z.array(userSchema), totalResults: z.int(), startIndex: z.int() }),
  async run({ records, trail }, { filter, ...paging }) {
    const all = await usersIn(records, filter === undefined ? undefined : userNameIn(filter));
    // Out of range, they count as the nearest that is in it (RFC 7644 §3.4.2.4).
    const startIndex = Math.max(1, paging.startIndex);
    const count = Math.min(Math.max(0, paging.count), MOST_USERS);
    const users = all.slice(startIndex - 1, startIndex - 1 + count);
    trail.count({ returned: users.length });
    return { users, totalResults: all.length, startIndex };
  },
});

export const showUser = defineOperation({
  ...common,
  action: 'scim.show',
  input: z.object({ id: z.string() }),
  output: userSchema,
  run: async (call, { id }) => userOf(await requirePerson(call, call.records, id)),
});

/** A second member for somebody who is here under another id would be suspended in their stead. */
export const createUser = defineOperation({
  ...common,
  action: 'scim.create',
  input: z.object({ body: bodySchema }),
  output: userSchema,
  async run({ records }, { body }) {
    if ((await usersIn(records, String(attributeOf(body, 'userName')))).length > 0) {
      throw new PcpError('conflict', 'a member has that userName already');
    }
    throw invalidInput([
      "userName: is no member's id, and SCIM adds none; add them in Holdall, or send their id there",
    ]);
  },
});

function changeUser(action: string, wantsActive: (body: JsonObject) => boolean | undefined) {
  return defineOperation({
    ...common,
    action,
    input: z.object({ id: z.string(), body: bodySchema.default({}) }),
    output: userSchema,
    endsKeyCopies: true,
    run(call, { id, body }) {
      const active = wantsActive(body);
      return call.commit(async (records) => {
        const person = await requirePerson(call, records, id);
        if (active === undefined || active === userOf(person).active) {
          return userOf(person);
        }
        // An admin may have suspended them for a reason that the provider does not know.
        if (active) {
          throw invalidInput(['active: only an admin can resume a member, in Holdall']);
        }
        await stepDown(call, records, person);
        const suspended = { ...person, status: 'suspended' as const };
        await records.principals.save(suspended);
        call.trail.count({ written: 1 });
        return userOf(suspended);
      });
    },
  });
}

export const replaceUser = changeUser('scim.replace', activeIn);
export const patchUser = changeUser('scim.patch', activeAfter);
/** Removal cannot be undone and rules out the leaver's export, so it stays an admin's step. */
export const deleteUser = changeUser('scim.delete', () => false);
