import { requestErasure } from '../../portability/erasure/operations.ts';
import { defineTool, REMOVES } from '../tool.ts';

export const eraseRequestTool = defineTool({
  title: 'Erase memory',
  description:
    'Call this only when the user wants something gone for good, history included: every page ' +
    'that mentions a subject, or the pages that they name. There is no undo; for that, use ' +
    'page_delete. The first call is a dry run. Show the user its counts, and only with their ' +
    'agreement call again with dry_run false.',
  hints: REMOVES,
  operation: requestErasure,
  question: ({ dry_run, subject, paths, ids }) => {
    const what = subject
      ? `everything that mentions "${subject}"`
      : `${(paths ?? ids)?.length} pages`;
    return dry_run ? undefined : `Erase ${what} for good? This cannot be undone.`;
  },
});
