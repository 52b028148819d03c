import { z } from 'zod';
import { defineOperation } from '../../../access/operation.ts';
import { objectIdSchema } from '../../../pcp/names.ts';
import { invalidInput } from '../../../pcp/validation.ts';
import { downloadOf, downloadSchema } from '../../stored-files.ts';
import { BY_CONTROLLER } from '../direct.ts';
import { type Locks, lockWith, recipientsSchema } from '../encryption.ts';
import type { ExportServices } from '../exporting.ts';
import { leaverSchema, selectForLeaver } from '../leaver.ts';
import { heldExportSchema, heldExports, holdExport, requireHeld, viewHeld } from './holding.ts';

const keySchema = z.strictObject({
  encrypt_to: recipientsSchema.min(1).optional(),
  passphrase: z.string().min(1).max(1000).optional(),
});

const lockingSchema = keySchema.extend({
  encrypt_health: z.boolean().optional().describe('Use the key for the health profile alone.'),
});

const byId = z.strictObject({ id: objectIdSchema });

async function locksOf(input: z.infer<typeof lockingSchema>): Promise<Locks> {
  const { encrypt_to: recipients, passphrase, encrypt_health } = input;
  if (recipients && passphrase) {
    throw invalidInput(['give encrypt_to or passphrase, not both']);
  }
  const key = recipients ? { recipients } : passphrase && { passphrase };
  if (!key && encrypt_health) {
    throw invalidInput(['encrypt_health: needs encrypt_to or passphrase']);
  }
  return key ? { [encrypt_health ? 'healthLock' : 'lock']: await lockWith(key) } : {};
}

export const createExport = defineOperation({
  ...BY_CONTROLLER,
  action: 'export.create',
  input: lockingSchema,
  output: heldExportSchema,
  async run(call, input, { version }: ExportServices) {
    const locks = await locksOf(input);
    return viewHeld(await holdExport(call, { ...locks, version, includeAudit: true }));
  },
});

export const createLeaverExport = defineOperation({
  ...BY_CONTROLLER,
  action: 'export.leaver',
  input: leaverSchema.extend(keySchema.shape),
  output: heldExportSchema,
  async run(call, input, { version }: ExportServices) {
    const selects = await selectForLeaver(call, input);
    const locks = await locksOf(input);
    return viewHeld(await holdExport(call, { ...locks, version, includeAudit: false, selects }));
  },
});

/** Those of assistants too. */
export const listExports = defineOperation({
  ...BY_CONTROLLER,
  action: 'export.list',
  input: z.strictObject({}),
  output: z.object({ exports: z.array(heldExportSchema) }),
  run: async ({ records }) => ({ exports: (await heldExports(records)).reverse().map(viewHeld) }),
});

export const showExport = defineOperation({
  ...BY_CONTROLLER,
  action: 'export.show',
  input: byId,
  output: heldExportSchema,
  run: async ({ records }, { id }) => viewHeld(await requireHeld(records, id)),
});

export const downloadExport = defineOperation({
  ...BY_CONTROLLER,
  action: 'export.download',
  input: byId,
  output: downloadSchema,
  async run({ records, trail }, { id }) {
    const held = await requireHeld(records, id);
    trail.object(id);
    return downloadOf(records, held);
  },
});

export const deleteExport = defineOperation({
  ...BY_CONTROLLER,
  action: 'export.delete',
  input: byId,
  output: z.object({ id: z.string() }),
  run: (call, { id }) =>
    call.commit(async (records) => {
      await requireHeld(records, id);
      await records.files.remove({ id });
      call.trail.object(id);
      return { id };
    }),
});
