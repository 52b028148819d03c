import type { Frontmatter } from '../../pcp/frontmatter.ts';
import { isPinned } from '../../pcp/links.ts';
import { authorKeyOf, isSensitive, partitionOf } from '../../pcp/page-summary.ts';
import { endOf, startOf } from '../../pcp/time.ts';
import { hashText } from '../text/passages.ts';

export const FLAGS = {
  /** Deleted or damaged. Its row is there to overrule the page's rows in older segments. */
  gone: 1,
  sensitive: 2,
  stale: 4,
  archived: 8,
  proposed: 16,
  rejected: 32,
  pinned: 64,
} as const;

/** What filters compare. Absent bounds are infinite. */
export const FACT_NAMES = [
  'flags',
  'updated',
  'recorded',
  'eventStart',
  'eventEnd',
  'saidAt',
  'validFrom',
  'validUntil',
  'expires',
  'importance',
] as const;

export type PageFacts = Record<(typeof FACT_NAMES)[number], number>;

export function factsOf(frontmatter: Frontmatter): PageFacts {
  const { updated, valid_from, valid_until, expires } = frontmatter;
  const event = frontmatter.source?.at ?? updated;
  return {
    flags: flagsOf(frontmatter),
    updated: startOf(updated),
    recorded: startOf(frontmatter.recorded_at ?? updated),
    eventStart: startOf(event),
    eventEnd: endOf(event),
    // Not `updated`: correcting a turn must not move it to the end of its conversation.
    saidAt: frontmatter.source?.at ? startOf(frontmatter.source.at) : 0,
    validFrom: valid_from ? startOf(valid_from) : -Infinity,
    validUntil: valid_until ? endOf(valid_until) : Infinity,
    expires: expires ? startOf(expires) : Infinity,
    importance: frontmatter.importance ?? 0,
  };
}

function flagsOf(frontmatter: Frontmatter): number {
  const { lifecycle, review } = frontmatter;
  return (
    (isSensitive(frontmatter) ? FLAGS.sensitive : 0) |
    (isPinned(frontmatter) ? FLAGS.pinned : 0) |
    (lifecycle === 'stale' || lifecycle === 'archived' ? FLAGS[lifecycle] : 0) |
    (review && review.state !== 'approved' ? FLAGS[review.state] : 0)
  );
}

/** Clients choose their own session names, so two may choose the same. */
export function sessionOf({ source }: Frontmatter): number | undefined {
  return source?.session ? hashText(JSON.stringify([source.client, source.session])) : undefined;
}

/** What filters look up by name. */
export const label = {
  pinned: 'pinned',
  partition: (name: string): string => `partition:${name}`,
  type: (type: string): string => `type:${type}`,
  tag: (tag: string): string => `tag:${tag.normalize().toLowerCase()}`,
  client: (name: string): string => `client:${name.normalize().toLowerCase()}`,
  author: (principal: string): string => `author:${principal}`,
};

export function labelsOf(frontmatter: Frontmatter): string[] {
  const { type, tags = [], source } = frontmatter;
  return [
    label.partition(partitionOf(frontmatter)),
    isPinned(frontmatter) && label.pinned,
    type && label.type(type),
    source?.client && label.client(source.client),
    source && label.author(authorKeyOf(source)),
    source?.on_behalf_of && label.author(source.on_behalf_of),
    ...tags.map(label.tag),
  ].filter((name): name is string => Boolean(name));
}
