import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { z } from 'zod';
import { defineOperation } from '../../access/operation.ts';
import { sha256Of } from '../../keys/sha256.ts';
import { PcpError } from '../../pcp/errors.ts';
import { downloadSchema } from '../stored-files.ts';
import { BY_CONTROLLER } from './direct.ts';
import { type ExportServices, runExport } from './exporting.ts';

/** PCP §9.1.7 item 3. Nothing can be sealed without keys, so the archive is handed over at once. */
export const exportWithoutKeys = defineOperation({
  ...BY_CONTROLLER,
  action: 'export.without_keys',
  input: z.strictObject({ format: z.enum(['zip', 'tar', 'tar.gz']).default('zip') }),
  output: downloadSchema,
  worksLocked: true,
  categories: ['export', 'key'],
  async run(call, { format }, { version }: ExportServices) {
    const { keys, context } = call.caller;
    if (!keys.lockedBecause) {
      throw new PcpError('conflict', "this context's keys are at hand; make an ordinary export");
    }
    const request = { version, includeAudit: true };
    // Each takes a connection of its own, of which the database has only so many for all nodes.
    const busy = 'your last export is still being written; wait for it';
    const { saved } = await call.alone('export without keys', busy, () =>
      runExport(call, request, { format, bytes: buffer }),
    );
    return {
      name: `${context.handle}-without-keys.pcp.${format}`,
      bytes: saved.length,
      sha256: sha256Of(saved),
      content: Readable.from([saved]),
    };
  },
});
