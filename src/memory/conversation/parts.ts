import { isDeepStrictEqual } from 'node:util';
import { hasRight } from '../../access/caller.ts';
import type { Call } from '../../access/operation.ts';
import { PcpError } from '../../pcp/errors.ts';
import { slugOf } from '../../pcp/names.ts';
import { partitionOf } from '../../pcp/page-summary.ts';
import type { ContextRecords } from '../../store/context/context-records.ts';
import type { Page } from '../../store/context/page-sealing.ts';
import { authorOf } from '../authors.ts';
import { holdsCredential } from '../credentials.ts';
import { pathOfPart } from '../long-text.ts';
import { MAX_PENDING_PER_PAGE } from '../review/proposing.ts';
import { type Message, parseMessages } from './format.ts';
import { startsAlike } from './overlap.ts';

/** A conversation as far as it is saved, which may be not at all. */
export interface Saved {
  path: string;
  parts: { page: Page; body: string }[];
  messages: Message[];
}

/** Past this many conversations that open alike, another is saved but not recognized again. */
const MAX_LOOKALIKES = 50;

export async function savedAt(call: Call, records: ContextRecords, path: string): Promise<Saved> {
  const parts: Saved['parts'] = [];
  for (;;) {
    const page = await records.pages.holderOf(pathOfPart(path, parts.length));
    if (!page) {
      return { path, parts, messages: parseMessages(parts.map(({ body }) => body).join('\n')) };
    }
    const first = parts[0]?.page ?? page;
    if (partitionOf(page.frontmatter) !== partitionOf(first.frontmatter)) {
      throw new PcpError('conflict', 'its parts lie in different partitions; give a new path');
    }
    parts.push({ page, body: page.body + (await pendingOn(call, records, page)) });
  }
}

/** What the caller has proposed to add counts as saved, or approving twice would repeat it. */
async function pendingOn(call: Call, records: ContextRecords, page: Page): Promise<string> {
  const pending = await records.proposals.list({ page, state: 'proposed' }, MAX_PENDING_PER_PAGE);
  return pending
    .filter(({ author }) => isDeepStrictEqual(author, authorOf(call.caller)))
    .map(({ revision }) => (revision?.write?.mode === 'append' ? `\n${revision.write.body}` : ''))
    .join('');
}

/**
 * Finds what this author saved of a conversation that comes again from its start, or a free path.
 * The path is a keyed digest of its opening, so nobody else's pages have a say in it.
 */
export async function recognize(
  call: Call,
  records: ContextRecords,
  partition: string,
  sent: readonly Message[],
): Promise<Saved> {
  const { caller } = call;
  const { speaker, text } = sent[0] ?? { speaker: '', text: '' };
  const slug = holdsCredential(text) ? '' : slugOf(text.slice(0, 200));
  const pathFor = (...marks: unknown[]): string => {
    const identity = JSON.stringify([authorOf(caller), partition, ...marks]);
    const suffix = caller.keys.digest('conversation', identity).toString('hex', 0, 5);
    return `conversations/${slug || 'conversation'}-${suffix}`;
  };

  const attempts = hasRight(caller, partition, 'read') ? MAX_LOOKALIKES : 0;
  for (let attempt = 0; attempt < attempts; attempt++) {
    const saved = await savedAt(call, records, pathFor(attempt, speaker, text));
    const first = saved.parts[0]?.page;
    const isIt = first
      ? partitionOf(first.frontmatter) === partition && startsAlike(saved.messages, sent)
      : await records.pageChanges.claimPath(saved.path);
    if (isIt) {
      return saved;
    }
  }
  // With nothing to compare, only an exact repeat can be told: it finds its path taken.
  return savedAt(call, records, pathFor(sent));
}
