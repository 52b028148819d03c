import { z } from 'zod';
import { defineOperation, inPerson } from '../access/operation.ts';
import { PcpError } from '../pcp/errors.ts';
import { labelSchema } from '../pcp/names.ts';
import { toUtc, toUtcIfSet } from '../pcp/time.ts';
import { changeOwnAccount, ownAccount } from './accounts.ts';

const MAX_PASSKEYS = 20;

/** WebAuthn allows 1,023 bytes. */
export const credentialIdSchema = z.base64url().min(1).max(1364);

const passkeySchema = z.object({
  id: z.string(),
  name: z.string(),
  host_name: z.string(),
  credential_id: z.string(),
  created: z.string(),
  last_used: z.string().optional(),
});

export type PasskeySummary = z.infer<typeof passkeySchema>;

export const listPasskeys = defineOperation({
  action: 'passkey.list',
  input: z.object({}),
  output: z.object({ passkeys: z.array(passkeySchema) }),
  admit: inPerson,
  worksLocked: true,
  categories: ['principal'],
  async run(call) {
    const { credentials } = await ownAccount(call);
    const passkeys = (await credentials.passkeys()).map(
      ({ created_at, last_used_at, ...rest }) => ({
        ...rest,
        created: toUtc(created_at),
        last_used: toUtcIfSet(last_used_at),
      }),
    );
    return { passkeys };
  },
});

/** Takes a credential whose registration the door has verified. */
export const addPasskey = defineOperation({
  action: 'passkey.add',
  input: z.object({
    name: labelSchema,
    host_name: z.string(),
    credential_id: credentialIdSchema,
    public_key: z.base64url(),
    counter: z.int().min(0),
  }),
  output: z.object({ id: z.string() }),
  admit: inPerson,
  worksLocked: true,
  categories: ['principal'],
  run: (call, passkey) =>
    changeOwnAccount(call, async ({ credentials }) => {
      if ((await credentials.passkeys()).length >= MAX_PASSKEYS) {
        throw new PcpError('conflict', `you have ${MAX_PASSKEYS} passkeys; remove one first`);
      }
      const id = await credentials.addPasskey(passkey);
      if (!id) {
        throw new PcpError('conflict', 'that passkey was added before');
      }
      call.trail.object(id);
      return { id };
    }),
});

export const removePasskey = defineOperation({
  action: 'passkey.remove',
  input: z.object({ id: labelSchema }),
  output: z.object({}),
  admit: inPerson,
  endsKeyCopies: true,
  worksLocked: true,
  categories: ['principal'],
  run: (call, { id }) =>
    changeOwnAccount(call, async ({ credentials }) => {
      if (!(await credentials.removePasskey(id))) {
        throw new PcpError('not_found', 'you have no such passkey');
      }
      call.trail.object(id);
      return {};
    }),
});
