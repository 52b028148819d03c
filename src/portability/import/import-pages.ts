import { z } from 'zod';
import { type Call, defineOperation, inPerson } from '../../access/operation.ts';
import type { MemoryServices } from '../../memory/commit.ts';
import { PcpError } from '../../pcp/errors.ts';
import { type ImportReport, importReportSchema } from '../../pcp/import-report.ts';
import { withoutAbsent } from '../../pcp/json.ts';
import { toUtc } from '../../pcp/time.ts';
import type { Contents } from './detect.ts';
import { Importer } from './importer.ts';
import { rejection } from './rejection.ts';
import type { Tally } from './tally.ts';
import { type ImportOptions, objectionTo, optionsSchema, termsOf } from './terms.ts';

/** PCP §8.7.3, for what lies on this machine. */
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
  run: (call, options, services: MemoryServices) =>
    runImport(call, services, options.contents(), options),
});

/** Throws, with nothing written, if the caller may not import on these terms. */
export async function runImport(
  call: Call,
  { search }: MemoryServices,
  contents: Contents,
  options: ImportOptions,
): Promise<ImportReport> {
  const started = performance.now();
  const terms = termsOf(call.caller, options, contents.archive);
  const objection = await objectionTo(call, terms);
  if (objection) {
    throw rejection('import', new PcpError('forbidden', objection), terms.isDryRun);
  }
  if (terms.approvesAll) {
    call.trail.verb('approve');
  }
  if (!terms.isDryRun) {
    await call.announce('import.start');
  }

  const importer = new Importer(call, terms, search);
  const { tally } = importer;
  try {
    await importer.take(contents);
  } finally {
    call.trail.count({ matched: tally.total, written: terms.isDryRun ? 0 : tally.written });
  }

  search.pagesImported(call);

  const extensions = contents.archive?.extensions;
  return withoutAbsent({
    mode: 'import' as const,
    ...verdictOn(tally),
    dry_run: terms.isDryRun,
    format: contents.formats[0],
    archive: contents.archive?.summary,
    started_at: toUtc(call.now),
    completed_at: toUtc(call.now + performance.now() - started),
    counts: { ...tally.counts, ...(extensions && { extensions_not_imported: extensions }) },
    items: tally.items,
  });
}

/** An import that finds no usable page has failed. One that only meets known pages has not. */
function verdictOn(tally: Tally): Pick<ImportReport, 'status' | 'rejected_reason'> {
  const { invalid = 0 } = tally.counts;
  if (tally.total > invalid) {
    return { status: invalid > 0 ? 'partial' : 'complete' };
  }
  const [first] = tally.items;
  const cause = first ? `${first.source} ${first.message}` : 'it holds no pages';
  return { status: 'rejected', rejected_reason: `nothing was imported: ${cause}`.slice(0, 1000) };
}
