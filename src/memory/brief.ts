import { z } from 'zod';
import { anyone, type Call, defineOperation } from '../access/operation.ts';
import { frameItem, pageItem, partitionItem, type StoredItem } from '../pcp/framing.ts';
import { type JsonObject, withoutAbsent } from '../pcp/json.ts';
import { CHARACTERS_PER_TOKEN, MAX_RESULT_BYTES } from '../pcp/limits.ts';
import { contextKindSchema } from '../pcp/names.ts';
import { pageSummarySchema, summarize } from '../pcp/page-summary.ts';
import { profileTypeSchema } from '../pcp/profile-schemas.ts';
import { profileCategory, profileOf } from '../pcp/scopes.ts';
import { itemsWithin, startWithin, textSize } from '../pcp/text-size.ts';
import {
  type PartitionView,
  partitionsOf,
  partitionViewSchema,
  viewPartition,
} from '../people/buckets/views.ts';
import { documentSchema, readProfile } from '../profile/get-profile.ts';
import type { SearchService } from '../search/search-service.ts';
import { DAMAGED, orDamaged } from '../store/context/damage.ts';
import { type Candidate, choosePages, REASONS } from './brief-pages.ts';

const DEFAULT_TOKEN_BUDGET = 2500;
const EXCERPT_BYTES = 300;
const MAX_PAGES = 100;

/** For the preamble, the notes and the members that every brief has. */
const RESERVED_BYTES = 480;

/** About what a page's summary takes, with the element that frames it. */
const SUMMARY_BYTES = 250;

const entrySchema = pageSummarySchema.extend({ reason: z.enum(REASONS), excerpt: z.string() });

export const contextBrief = defineOperation({
  action: 'context_brief',
  input: z.object({
    focus: z.string().max(2000).optional().describe('What the conversation is about.'),
    token_budget: z.int().min(200).max(50_000).default(DEFAULT_TOKEN_BUDGET),
  }),
  output: z.object({
    kind: contextKindSchema,
    profile_type: profileTypeSchema,
    profile: documentSchema.nullable().optional(),
    partitions: z.array(partitionViewSchema).optional(),
    memory: z.array(entrySchema),
    omitted: z.array(z.string()),
    truncated: z.boolean(),
    notes: z.array(z.string()),
  }),
  // A brief never fails for scopes: it names what it left out (PCP §6.2).
  admit: anyone,
  worksLocked: true,
  categories: [],
  async run(call, { focus, token_budget }, { search }: { search: SearchService }) {
    const { caller } = call;
    const type = profileOf(caller.context.kind);
    if (caller.keys.lockedBecause) {
      const omitted = [profileCategory(type), 'memory'];
      const notes = [`Nothing can be read: ${caller.keys.lockedBecause}.`];
      return {
        kind: caller.context.kind,
        profile_type: type,
        memory: [],
        omitted,
        truncated: false,
        notes,
      };
    }

    const mayReadMemory = caller.scopes.has('memory:read');
    let room = Math.min(token_budget * CHARACTERS_PER_TOKEN, MAX_RESULT_BYTES) - RESERVED_BYTES;

    const stored = await orDamaged(() => readProfile(call));
    const wholeProfile = stored === DAMAGED ? undefined : stored;
    const profile = wholeProfile && fitProfile(wholeProfile, room);
    room -= profile ? sizeOfProfile(profile) : 0;

    const allPartitions = await partitionsToShow(call);
    // Half the room at most, so that many buckets do not crowd the pages out.
    const partitions = allPartitions && itemsWithin(allPartitions, room / 2, sizeOfPartition);
    room -= (partitions ?? []).reduce((sum, partition) => sum + sizeOfPartition(partition), 0);

    const limit = Math.min(MAX_PAGES, Math.max(1, Math.floor(room / SUMMARY_BYTES)));
    const { candidates, hasMore } = mayReadMemory
      ? await choosePages(call, search, focus, limit)
      : { candidates: [], hasMore: false };
    const memory = fitPages(call, candidates, room);

    const notes = [
      ...(stored === DAMAGED ? ['The profile is damaged: its owner can run holdall doctor.'] : []),
      ...(profile !== wholeProfile ? ['The profile is cut short: see profile_get.'] : []),
      ...(partitions?.length !== allPartitions?.length ? ['See partition_list for the rest.'] : []),
      ...(hasMore || memory.length < candidates.length ? ['There is more: search or list.'] : []),
    ];
    return {
      kind: caller.context.kind,
      profile_type: type,
      ...(profile !== undefined && { profile }),
      ...(partitions && { partitions }),
      memory,
      omitted: [
        ...(wholeProfile === undefined ? [profileCategory(type)] : []),
        ...(mayReadMemory ? [] : ['memory']),
      ],
      truncated: notes.length > 0,
      notes,
    };
  },
});

async function partitionsToShow(call: Call): Promise<PartitionView[] | undefined> {
  const { caller } = call;
  if (!caller.context.features.includes('partitions') || !caller.scopes.has('memory:read')) {
    return undefined;
  }
  call.trail.category('partition');
  return (await partitionsOf(call)).map((partition) => viewPartition(caller, partition));
}

function fitPages(
  call: Call,
  candidates: readonly Candidate[],
  bytes: number,
): z.infer<typeof entrySchema>[] {
  const entries = [];
  let room = bytes;
  for (const { page, text, reason } of candidates) {
    const summary = { ...summarize(page), reason };
    const summarySize = sizeOfItem(summary, pageItem(summary, summary.title, { reason }));
    if (summarySize > room) {
      break;
    }
    const excerpt = startWithin(text, Math.min(EXCERPT_BYTES, room - summarySize));
    room -= summarySize + textSize(excerpt);
    entries.push({ ...summary, excerpt });
    call.trail.page(page);
  }
  call.trail.count({ returned: entries.length });
  return entries.sort((a, b) => REASONS.indexOf(a.reason) - REASONS.indexOf(b.reason));
}

/** In the larger of a result's two forms. */
function sizeOfItem(value: object, item: StoredItem): number {
  const forms = [frameItem(item), JSON.stringify(value)];
  return Math.max(...forms.map((form) => Buffer.byteLength(form))) + 16;
}

function sizeOfPartition(partition: PartitionView): number {
  return sizeOfItem(partition, partitionItem(partition));
}

function sizeOfProfile(profile: unknown): number {
  return textSize(JSON.stringify(profile));
}

/** Drops the largest optional members until the rest fits, so that it stays a valid profile. */
function fitProfile(profile: JsonObject, bytes: number): JsonObject | undefined {
  if (sizeOfProfile(profile) <= bytes) {
    return profile;
  }
  const [largest] = Object.keys(profile)
    .filter((name) => name !== 'name' && name !== 'pcp_version')
    .sort((a, b) => sizeOfProfile(profile[b]) - sizeOfProfile(profile[a]));
  return largest
    ? fitProfile(withoutAbsent({ ...profile, [largest]: undefined }), bytes)
    : undefined;
}
