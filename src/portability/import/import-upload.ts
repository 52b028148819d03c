import { z } from 'zod';
import { type Admit, defineOperation, inPerson } from '../../access/operation.ts';
import type { MemoryServices } from '../../memory/commit.ts';
import { mayAddTo } from '../../memory/permissions.ts';
import { PcpError } from '../../pcp/errors.ts';
import { importReportSchema } from '../../pcp/import-report.ts';
import { utcSchema } from '../../pcp/time.ts';
import { runImport } from './import-pages.ts';
import { describeTarget, warningsFor } from './notices.ts';
import { rejection } from './rejection.ts';
import { optionsSchema } from './terms.ts';
import { takeUploadPlace } from './upload-places.ts';

export const uploadSchema = z.object({
  name: z.string().regex(/^[^/\\\0]{1,255}$/, "must be the file's name, without its folder"),
  accept_warnings: z.boolean().default(false),
  content: z.custom<() => AsyncIterable<Uint8Array>>((value) => typeof value === 'function'),
  passphrase: z.string().max(1000).optional(),
});

export const uploadOutcomeSchema = z.object({
  target: z.string(),
  notes: z.array(z.string()),
  warnings: z.array(z.string()),
  report: importReportSchema,
});

export function checkAccepted(
  warnings: readonly string[],
  input: { dry_run?: boolean; accept_warnings: boolean },
): void {
  if (warnings.length > 0 && !input.dry_run && !input.accept_warnings) {
    const advice = 'Send accept_warnings=true to import it all the same.';
    throw new PcpError('conflict', [...warnings, advice].join(' '));
  }
}

/** Whoever may add no page at all is turned away before their upload takes any room. */
const admit: Admit = (caller) =>
  [...caller.rights.keys()].some((partition) => mayAddTo(caller, partition))
    ? inPerson(caller)
    : new PcpError('forbidden', 'you may add pages to no bucket');

/** As `importPages`, for a file that arrives as a stream. No plaintext of it reaches the disk. */
export const importUpload = defineOperation({
  action: 'import.merge',
  channel: 'import',
  input: optionsSchema.extend({ ...uploadSchema.shape, modified: utcSchema.optional() }),
  output: uploadOutcomeSchema,
  admit,
  categories: ['memory'],
  async run(call, input, services: MemoryServices) {
    const { context } = call.caller;
    const { name, passphrase } = input;
    const modified = input.modified === undefined ? undefined : Date.parse(input.modified);
    // Loaded here, so that a server's start does not wait for the libraries of every format.
    const { openUpload } = await import('./open-import.ts');
    const freePlace = takeUploadPlace(call.caller);
    let contents: Awaited<ReturnType<typeof openUpload>> | undefined;
    try {
      contents = await openUpload(input.content(), { name, modified }, { passphrase }, call).catch(
        (error: unknown) => {
          throw rejection('import', error, input.dry_run);
        },
      );
      const warnings = warningsFor(context, contents.archive, input);
      checkAccepted(warnings, input);
      const report = await runImport(call, services, contents, input);
      return { target: describeTarget(context), notes: contents.notes, warnings, report };
    } finally {
      freePlace();
      await contents?.close();
    }
  },
});
