import { z } from 'zod';

export const importOutcomeSchema = z.enum([
  'created',
  'revised',
  'renamed',
  'replaced',
  'skipped_duplicate',
  'skipped_conflict',
  'skipped_review_state',
  'skipped_expired',
  'skipped_erased',
  'invalid',
]);

const countSchema = z.enum([
  ...importOutcomeSchema.options,
  'extensions_kept',
  'extensions_not_imported',
]);

const itemSchema = z.strictObject({
  source: z.string().max(512),
  outcome: importOutcomeSchema,
  path: z.string().optional(),
  message: z.string().max(1000).optional(),
});

/** PCP §8.7.4. It is closed, so warnings travel beside it. */
export const importReportSchema = z.strictObject({
  id: z.string().max(128).optional(),
  mode: z.enum(['restore', 'import']),
  status: z.enum(['complete', 'partial', 'rejected']),
  dry_run: z.boolean().optional(),
  rejected_reason: z.string().max(1000).optional(),
  format: z.string().max(50).optional(),
  archive: z
    .strictObject({
      exporter: z.string().max(100).optional(),
      exported_at: z.string().optional(),
      manifest_sha256: z.string().optional(),
    })
    .optional(),
  started_at: z.string().optional(),
  completed_at: z.string().optional(),
  counts: z.partialRecord(countSchema, z.int().min(0)),
  items: z.array(itemSchema).optional(),
});

export type ImportOutcome = z.infer<typeof importOutcomeSchema>;
export type ImportItem = z.infer<typeof itemSchema>;
export type ImportReport = z.infer<typeof importReportSchema>;
