import { z } from 'zod';
import { defineOperation, inPerson } from '../../access/operation.ts';
import { PcpError } from '../../pcp/errors.ts';
import { type ImportReport, importReportSchema } from '../../pcp/import-report.ts';
import { withoutAbsent } from '../../pcp/json.ts';
import { toUtc } from '../../pcp/time.ts';
import type { Contents } from './detect.ts';
import { Importer } from './importer.ts';
import { objectionTo, optionsSchema, termsOf } from './terms.ts';

/**
 * PCP §8.7.3. It leaves the search index to whichever process next needs it, so an import's
 * memory does not grow with its size. Throws, with nothing written, where PCP says "rejected".
 */
export const importPages = defineOperation({
  action: 'import.merge',
  channel: 'import',
  input: optionsSchema.extend({
    // A function, since what it gives is no JSON that the runner could check.
    contents: z.custom<() => Contents>((value) => typeof value === 'function'),
  }),
  output: importReportSchema,
  admit: inPerson,
  categories: ['memory'],
  async run(call, options): Promise<ImportReport> {
    const started = performance.now();
    const contents = options.contents();
    const terms = termsOf(call.caller, options, contents.archive);
    const objection = await objectionTo(call, terms);
    if (objection) {
      throw new PcpError('forbidden', objection);
    }
    if (terms.approvesAll) {
      call.trail.verb('approve');
    }
    if (!terms.isDryRun) {
      await call.announce('import.start');
    }

    const importer = new Importer(call, terms);
    await importer.take(contents);
    const { counts, items, total, written } = importer.tally;
    call.trail.count({ matched: total, written: terms.isDryRun ? 0 : written });

    const extensions = contents.archive?.extensions;
    return withoutAbsent({
      mode: 'import' as const,
      status: counts.invalid ? ('partial' as const) : ('complete' as const),
      dry_run: terms.isDryRun,
      format: contents.formats[0],
      archive: contents.archive?.summary,
      started_at: toUtc(call.now),
      completed_at: toUtc(call.now + performance.now() - started),
      counts: extensions ? { ...counts, extensions_not_imported: extensions } : counts,
      items,
    });
  },
});
