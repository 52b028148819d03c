import type { ResourceTemplateType } from '@modelcontextprotocol/server';
import { z } from 'zod';
import type { Caller } from '../../access/caller.ts';
import { anyone, type Call, defineOperation } from '../../access/operation.ts';
import type { Services } from '../../host/host.ts';
import { MAX_PATH_LENGTH } from '../../pcp/names.ts';
import { getProfile } from '../../profile/get-profile.ts';
import { readCursor, writeCursor } from '../../search/cursor.ts';
import { listMemory, recentPaths } from '../../search/list-pages.ts';
import { translate } from '../translate.ts';
import { ID_TEMPLATE, PATH_TEMPLATE, PROFILE_URI, uriOfPath } from './uris.ts';

/** Clients follow every cursor as they connect, so the list must end soon however much is stored. */
const LISTED_PAGES = 500;
const PAGES_PER_RESULT = 100;
const mimeType = 'text/plain';

const PROFILE = {
  uri: PROFILE_URI,
  name: 'profile',
  description: 'Who the user or the team is, and how they like to be answered.',
  mimeType,
};

const TEMPLATES: ResourceTemplateType[] = [
  { uriTemplate: PATH_TEMPLATE, name: 'page', title: 'Memory page by path', mimeType },
  { uriTemplate: ID_TEMPLATE, name: 'page_by_id', title: 'Memory page by id', mimeType },
];

const positionSchema = z.tuple([z.literal('resources'), z.string()]);

const mayReadPages = (caller: Caller) => listMemory.admit(caller) === undefined;

export function listTemplates(caller: Caller): ResourceTemplateType[] {
  return mayReadPages(caller) ? TEMPLATES : [];
}

/** All that the list holds for this caller. Paths are in order. */
export async function listed(
  call: Call,
  { search }: Services,
): Promise<{ hasProfile: boolean; paths: string[] }> {
  const paths = mayReadPages(call.caller) ? await recentPaths(call, search, LISTED_PAGES) : [];
  return { hasProfile: getProfile.admit(call.caller) === undefined, paths: paths.sort() };
}

/** A list cannot be framed as data, so it names pages by path and never by title. */
export const listResources = defineOperation({
  action: 'resource.list',
  input: z.object({ cursor: z.string().max(1000).optional() }),
  output: z.object({
    resources: z.array(z.object({ uri: z.string(), name: z.string(), mimeType: z.string() })),
    nextCursor: z.string().optional(),
  }),
  admit: anyone,
  categories: [],
  async run(call, { cursor }, services: Services) {
    const after = cursor ? readCursor(positionSchema, cursor)[1] : '';
    const { hasProfile, paths } = await listed(call, services);
    const rest = paths.filter((path) => path > after);
    const due = rest.slice(0, PAGES_PER_RESULT);

    // The database has the last word on what the caller may see.
    const shown: string[] = [];
    for (const path of due) {
      const page = await call.records.pages.byPath(path);
      if (page) {
        call.trail.page(page);
        shown.push(path);
      }
    }
    call.trail.count({ returned: shown.length });

    const last = rest.length > due.length ? due.at(-1) : undefined;
    return {
      resources: [
        ...(hasProfile && !cursor ? [PROFILE] : []),
        ...shown.map((path) => ({ uri: uriOfPath(path), name: path, mimeType })),
      ],
      ...(last && { nextCursor: writeCursor(['resources', last]) }),
    };
  },
});

export const completePath = translate(listMemory, {
  action: 'resource.complete',
  input: z.object({ value: z.string().max(MAX_PATH_LENGTH) }),
  output: z.object({ values: z.array(z.string()), total: z.int(), hasMore: z.boolean() }),
  toBase: ({ value }) => ({ prefix: value, limit: PAGES_PER_RESULT }),
  fromBase: ({ pages, total }) => ({
    values: pages.map(({ path }) => path),
    total,
    hasMore: total > pages.length,
  }),
});
