import { z } from 'zod';
import type { Step } from './plan.ts';

const changeSchema = z.enum([
  'page_created',
  'page_updated',
  'page_renamed',
  'page_restored',
  'page_deleted',
  'file_created',
  'file_updated',
  'file_renamed',
  'file_deleted',
  'file_withdrawn',
  'file_erased',
  'conflict',
]);

type Change = z.infer<typeof changeSchema>;

const itemSchema = z.object({ file: z.string(), change: changeSchema });

export const syncReportSchema = z.object({
  bucket: z.string(),
  dry_run: z.boolean(),
  changes: z.array(itemSchema),
  /** Deletions that wait for confirmation. */
  held: z.array(itemSchema),
  skipped: z.array(z.object({ file: z.string(), reason: z.string() })),
});

export type SyncReport = z.infer<typeof syncReportSchema>;

const FILE_CHANGES = {
  write: 'file_updated',
  remove: 'file_deleted',
  withdraw: 'file_withdrawn',
  erase: 'file_erased',
} as const;

export function nameOf({ file, entry, found }: Step): string {
  return file?.name ?? entry?.name ?? `${found?.page.path}.md`;
}

export function itemsOf(step: Step): SyncReport['changes'] {
  const { file, toFile, keepsCopy, movesFile } = step;
  const changes: (Change | false | undefined)[] = [
    pageChangeOf(step),
    keepsCopy && 'conflict',
    movesFile && 'file_renamed',
    toFile && (file ? FILE_CHANGES[toFile] : 'file_created'),
  ];
  return changes.flatMap((change) => (change ? { file: nameOf(step), change } : []));
}

function pageChangeOf({ toPage, found, draft }: Step): Change | undefined {
  if (toPage !== 'update') {
    return toPage && (toPage === 'create' ? 'page_created' : 'page_deleted');
  }
  if (found?.isDeleted) {
    return 'page_restored';
  }
  return draft?.path === found?.page.path ? 'page_updated' : 'page_renamed';
}
