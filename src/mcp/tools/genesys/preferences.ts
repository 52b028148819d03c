import { z } from 'zod';
import { type Call, defineOperation } from '../../../access/operation.ts';
import { sha256Of } from '../../../keys/sha256.ts';
import { commitPages, type MemoryServices } from '../../../memory/commit.ts';
import { mayReadAndWrite } from '../../../memory/permissions.ts';
import { submitWrite } from '../../../memory/write-page.ts';
import { PcpError } from '../../../pcp/errors.ts';
import { withoutAbsent } from '../../../pcp/json.ts';
import { partitionOf } from '../../../pcp/page-summary.ts';
import type { ContextRecords } from '../../../store/context/context-records.ts';
import { CHANGES, defineTool } from '../../tool.ts';
import { ensurePrivatePlace, privatePlace } from './places.ts';

/** They are kept as an archived page: sealed, exported and erased like any other, but not found. */
export const PREFERENCES_PREFIX = 'genesys/preferences-';

const categoriesSchema = z.array(z.string().min(1).max(100)).max(30);
const preferencesSchema = z.object({
  auto: categoriesSchema,
  approval: categoriesSchema,
  excluded: categoriesSchema,
});

type Preferences = z.infer<typeof preferencesSchema>;

function pathIn(partition: string): string {
  return PREFERENCES_PREFIX + sha256Of(partition).slice(0, 12);
}

async function preferencesOf(call: Call, records: ContextRecords): Promise<Preferences> {
  const partition = await privatePlace(call, records);
  const page = partition && (await records.pages.byPath(pathIn(partition)));
  const isOwn = page && partitionOf(page.frontmatter) === partition;
  const stored = preferencesSchema.safeParse(isOwn && page.frontmatter.x_core_preferences);
  return stored.data ?? { auto: [], approval: [], excluded: [] };
}

/** Whether a new memory of this category is pinned, or the user should be asked. */
export async function pinningOf(
  call: Call,
  records: ContextRecords,
  category: string | undefined,
): Promise<keyof Preferences | undefined> {
  if (category === undefined) {
    return undefined;
  }
  const preferences = await preferencesOf(call, records);
  return (['excluded', 'approval', 'auto'] as const).find((list) =>
    preferences[list].some((listed) => listed.toLowerCase() === category.toLowerCase()),
  );
}

export const setPreferencesTool = defineTool({
  title: 'Set core memory preferences',
  description:
    'Call this when the user says which categories of new memories to pin. A list that is left ' +
    'out stays as it is.',
  hints: CHANGES,
  operation: defineOperation({
    action: 'set_core_preferences',
    input: z.object({
      auto: categoriesSchema.optional().describe('Categories that are pinned when stored.'),
      approval: categoriesSchema.optional().describe('Categories to ask the user about.'),
      excluded: categoriesSchema.optional().describe('Categories that are never pinned unasked.'),
    }),
    output: z.object({ status: z.literal('updated'), preferences: preferencesSchema }),
    admit: mayReadAndWrite,
    categories: ['memory'],
    run(call, given, services: MemoryServices) {
      return commitPages(call, services, async (records) => {
        const preferences = { ...(await preferencesOf(call, records)), ...withoutAbsent(given) };
        const { partition, writer } = await ensurePrivatePlace(call, records);
        const title = 'Core memory preferences';
        const { applied } = await submitWrite(writer, records, {
          path: pathIn(partition),
          body: '',
          supplied: { title, partition, lifecycle: 'archived', x_core_preferences: preferences },
          mode: 'append',
          clear: [],
        });
        if (!applied) {
          throw new PcpError(
            'forbidden',
            "this client's writes need review, so it cannot set these",
          );
        }
        return { status: 'updated' as const, preferences };
      });
    },
  }),
});
