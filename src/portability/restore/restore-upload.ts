import { z } from 'zod';
import { controllerInPerson, defineOperation } from '../../access/operation.ts';
import type { MemoryServices } from '../../memory/commit.ts';
import { principalSchema } from '../../pcp/names.ts';
import type { Clock } from '../../pcp/time.ts';
import { checkAccepted, uploadOutcomeSchema, uploadSchema } from '../import/import-upload.ts';
import { describeTarget } from '../import/notices.ts';
import { rejection } from '../import/rejection.ts';
import { takeUploadPlace } from '../import/upload-places.ts';

/** As `restoreFrom`, for an archive that arrives as a stream. */
export const restoreUpload = defineOperation({
  action: 'import.restore',
  channel: 'import',
  input: uploadSchema.extend({
    dry_run: z.boolean().default(false),
    as: principalSchema.optional().describe("Which of an organization's admins you are"),
  }),
  output: uploadOutcomeSchema,
  admit: controllerInPerson,
  endsKeyCopies: true,
  categories: ['memory', 'principal', 'partition', 'audit'],
  async run(call, input, services: MemoryServices & { clock: Clock }) {
    const { context, principal } = call.caller;
    const { name, passphrase, dry_run } = input;
    // Loaded here, so that a server's start does not wait for them.
    const { openStream } = await import('../source/open-source.ts');
    const { openArchive } = await import('../archive/open-archive.ts');
    const { planRestore } = await import('./plan.ts');
    const { nextSteps, warningsAbout } = await import('./notices.ts');
    const { requireEmpty, restoreFrom } = await import('./restore.ts');

    function reject(error: unknown): never {
      throw rejection('restore', error, dry_run);
    }

    await requireEmpty(call.records, principal).catch(reject);
    const freePlace = takeUploadPlace(call.caller);
    let source: Awaited<ReturnType<typeof openStream>> | undefined;
    try {
      source = await openStream(input.content(), { name }, { passphrase }).catch(reject);
      const archive = await openArchive(source, { passphrase }, call).catch(reject);
      const plan = await planRestore(archive, input.as).catch(reject);
      const warnings = warningsAbout(plan, context);
      checkAccepted(warnings, input);
      const report = await restoreFrom(plan).run(call, { dry_run }, services);
      const notes = [...plan.archive.notes, ...nextSteps(plan)];
      return { target: describeTarget(context), notes, warnings, report };
    } finally {
      freePlace();
      await source?.close();
    }
  },
});
