import { z } from 'zod';
import { DAY } from '../../pcp/time.ts';
import { FLAGS } from '../../search/index/page-facts.ts';
import { factOf, type PageRef } from '../../search/index/segment.ts';
import type { Uses } from '../../store/context/page-uses.ts';

const WEIGHTS = { relevance: 0.5, connectivity: 0.25, use: 0.25 };
const FADES_BELOW = 0.1;
const RELEVANCE_HALF_LIFE_DAYS = 120;
const USE_HALF_LIFE_DAYS = 365;
const USES_FOR_HALF = 3;

const partSchema = z.object({ value: z.number(), weight: z.number(), because: z.string() });

export const retentionSchema = z.object({
  score: z.number(),
  state: z.enum(['pinned', 'linked', 'kept', 'faded', 'archived']),
  parts: z.object({ relevance: partSchema, connectivity: partSchema, use: partSchema }),
});

export type Retention = z.infer<typeof retentionSchema>;

/** All that a page's retention depends on. */
export interface Signs {
  flags: number;
  importance: number;
  idleDays: number;
  linkedPages: number;
  uses: number;
  daysSinceUse: number;
}

export function signsOf(node: PageRef, uses: Uses | undefined, linkedPages: number, now: number) {
  const daysSince = (time: number) => Math.max(0, Math.floor((now - time) / DAY));
  const lastUse = uses?.lastAt ?? 0;
  return {
    flags: factOf(node, 'flags'),
    importance: factOf(node, 'importance'),
    // An imported page may be old, but has not had its chance here yet.
    idleDays: daysSince(Math.max(factOf(node, 'updated'), factOf(node, 'recorded'), lastUse)),
    linkedPages,
    uses: uses?.count ?? 0,
    daysSinceUse: daysSince(lastUse),
  } satisfies Signs;
}

/** A sum, not a product: a page that is in use must not score nothing for lack of links. */
export function scoreOf(signs: Signs): number {
  const { relevance, connectivity, use } = valuesOf(signs);
  return WEIGHTS.relevance * relevance + WEIGHTS.connectivity * connectivity + WEIGHTS.use * use;
}

export function stateOf(signs: Signs): Retention['state'] {
  if (signs.flags & FLAGS.archived) {
    return 'archived';
  }
  if (signs.flags & FLAGS.pinned) {
    return 'pinned';
  }
  if (signs.linkedPages > 0) {
    return 'linked';
  }
  return scoreOf(signs) < FADES_BELOW ? 'faded' : 'kept';
}

export function retentionOf(signs: Signs): Retention {
  const values = valuesOf(signs);
  const { idleDays, importance, linkedPages, uses, daysSinceUse } = signs;
  const part = (name: keyof typeof WEIGHTS, because: string) => ({
    value: rounded(values[name]),
    weight: WEIGHTS[name],
    because,
  });
  const floor = importance > 0 ? ` Its importance keeps this at ${importance / 2} or more.` : '';
  const used = `Found or read ${counted(uses, 'time')}, last ${ago(daysSinceUse)}.`;
  return {
    score: rounded(scoreOf(signs)),
    state: stateOf(signs),
    parts: {
      relevance: part('relevance', `Last changed or used ${ago(idleDays)}.${floor}`),
      connectivity: part('connectivity', `Linked with ${counted(linkedPages, 'page')}.`),
      use: part('use', uses > 0 ? used : 'Never found or read.'),
    },
  };
}

function valuesOf(signs: Signs): typeof WEIGHTS {
  const halved = (times: number) => 0.5 ** times;
  return {
    relevance: Math.max(halved(signs.idleDays / RELEVANCE_HALF_LIFE_DAYS), signs.importance / 2),
    connectivity: 1 - halved(signs.linkedPages),
    use: (1 - halved(signs.uses / USES_FOR_HALF)) * halved(signs.daysSinceUse / USE_HALF_LIFE_DAYS),
  };
}

const rounded = (value: number) => Number(value.toFixed(3));
const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;
const ago = (days: number) => (days === 0 ? 'within a day' : `${counted(days, 'day')} ago`);
