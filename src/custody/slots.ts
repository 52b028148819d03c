import { z } from 'zod';
import { type Caller, isController } from '../access/caller.ts';
import { hasUserKeys } from '../access/custody.ts';
import { defineOperation, inPerson, withoutToken } from '../access/operation.ts';
import { PcpError } from '../pcp/errors.ts';
import { withoutAbsent } from '../pcp/json.ts';
import { objectIdSchema } from '../pcp/names.ts';
import { toUtc, toUtcIfSet } from '../pcp/time.ts';
import type { Grant } from '../store/context/grants.ts';
import type { Slot } from '../store/keys/slots.ts';
import { underUserCustody } from './secrets.ts';

const slotViewSchema = z.object({
  id: z.string(),
  /** The secret that opens it. */
  kind: z.enum(['passphrase', 'recovery', 'passkey', 'browser', 'invitation', 'grant', 'download']),
  principal: z.string(),
  grant: z.string().optional(),
  client: z.string().optional(),
  has_health_key: z.boolean(),
  created: z.string(),
  last_used: z.string().optional(),
  expires: z.string().optional(),
});

function mayManage(caller: Caller, slot: Slot): boolean {
  return isController(caller) || slot.principal === caller.principal;
}

function viewSlot(slot: Slot, grant: Grant | undefined): z.infer<typeof slotViewSchema> {
  const lastUsedAt = grant?.lastUsedAt ?? slot.lastUsedAt;
  return withoutAbsent({
    id: slot.id,
    kind: slot.kind,
    principal: slot.principal,
    grant: grant?.id,
    client: grant?.clientName,
    has_health_key: slot.hasHealth,
    created: toUtc(slot.createdAt),
    last_used: toUtcIfSet(lastUsedAt),
    expires: toUtcIfSet(slot.expiresAt),
  });
}

/** Every wrapped copy of the keys with its holder: the evidence that PCP §9.1.3 asks for. */
export const listKeys = defineOperation({
  action: 'key.list',
  input: z.object({}),
  output: z.object({
    custody: z.enum(['host', 'converting', 'user']),
    /** By the controller, against every grant. */
    locked: z.boolean(),
    /** Absent unless the caller has unlocked. */
    rotation_unfinished: z.boolean().optional(),
    slots: z.array(slotViewSchema),
  }),
  admit: inPerson,
  worksLocked: true,
  categories: ['key'],
  async run({ caller, records }) {
    const { context, keys } = caller;
    const grants = hasUserKeys(context) ? await records.grants.all() : [];
    const slots = (await records.keys.slots.find())
      .filter((slot) => mayManage(caller, slot))
      .map((slot) =>
        viewSlot(
          slot,
          grants.find(({ id }) => id === slot.grantId),
        ),
      );
    return withoutAbsent({
      custody: context.custody,
      locked: context.isLocked,
      rotation_unfinished: keys.lockedBecause ? undefined : keys.retiring().length > 0,
      slots,
    });
  },
});

const HOW_ELSE_IT_ENDS: Partial<Record<Slot['kind'], string>> = {
  passphrase: 'a passphrase can only be replaced',
  recovery: 'a recovery key can only be replaced',
  grant: "a grant's copies go when it is revoked",
};

export const removeSlot = defineOperation({
  action: 'key.remove_slot',
  input: z.object({ id: objectIdSchema }),
  output: z.object({}),
  admit: underUserCustody(withoutToken(inPerson)),
  worksLocked: true,
  endsKeyCopies: true,
  categories: ['key'],
  run: (call, { id }) =>
    call.commit(async ({ keys }) => {
      const [slot] = await keys.slots.find({ id });
      if (!slot || !mayManage(call.caller, slot)) {
        throw new PcpError('not_found', 'no key slot has that id; list the keys');
      }
      const refusal = HOW_ELSE_IT_ENDS[slot.kind];
      if (refusal) {
        throw new PcpError('conflict', refusal);
      }
      call.trail.object(id);
      await keys.slots.remove({ id });
      return {};
    }),
});
