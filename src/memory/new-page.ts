import type { Caller } from '../access/caller.ts';
import type { Call } from '../access/operation.ts';
import { newId } from '../keys/random.ts';
import { isJsonObject, type JsonObject } from '../pcp/json.ts';
import { DEFAULT_PARTITION, isStylePath } from '../pcp/names.ts';
import { isPastExpiry, isSensitive } from '../pcp/page-summary.ts';
import { toUtc } from '../pcp/time.ts';
import { invalidInput } from '../pcp/validation.ts';
import type { ContextRecords } from '../store/context/context-records.ts';
import { authorOf } from './authors.ts';
import { holdsCredential } from './credentials.ts';
import { becomesProposal, homePartition } from './permissions.ts';
import { type Receipt, receiptFor } from './receipt.ts';
import { proposedReview, recordProposal } from './review/proposing.ts';
import { compose } from './save.ts';
import { mergeFrontmatter } from './supplied-frontmatter.ts';
import { titleFrom } from './titles.ts';
import type { Write } from './write.ts';

export type NewPage = Pick<Write, 'path' | 'body' | 'supplied' | 'wantsReview' | 'note'>;

/**
 * Gives a page its defaults and stamps and stores it, at a path that the caller has claimed.
 * Creating a sensitive page needs no further scope: it gives the caller no access (PCP §5.2.2).
 */
export async function writeNewPage(
  call: Call,
  records: ContextRecords,
  { path, body, supplied, wantsReview = false, note }: NewPage,
): Promise<Receipt> {
  const { caller } = call;
  const frontmatter = mergeFrontmatter({}, supplied ?? { title: titleFrom(body) ?? path }, []);
  if (frontmatter.title === undefined) {
    throw invalidInput(['frontmatter.title: is required for a new page']);
  }

  const partition = String(frontmatter.partition ?? homePartition(caller));
  const isProposal = becomesProposal(caller, partition, wantsReview);
  const reason = frontmatter.sensitivity ? undefined : reasonToHide(path, body, frontmatter);
  const stamped = {
    ...(partition !== DEFAULT_PARTITION && { partition }),
    ...frontmatter,
    ...stampsOf(call, frontmatter.source ?? {}),
    ...(reason && { sensitivity: 'sensitive' }),
    ...(isProposal && { review: proposedReview(call) }),
  };

  const content = compose({ path, frontmatter: stamped, body }, authorOf(caller));
  const page = await records.pageChanges.create(content);
  call.trail.page(page);
  call.trail.count({ written: 1 });

  const notes: string[] = [];
  if (reason) {
    notes.push(`Stored as sensitive, because ${reason}. State sensitivity to decide for yourself.`);
  }
  if (isSensitive(page.frontmatter) && !caller.scopes.has('memory.sensitive:read')) {
    notes.push('It is saved, but this client cannot read sensitive pages and will not find it.');
  }
  if (isPastExpiry(page.frontmatter, call.now)) {
    notes.push('Its expires has passed, so nobody will see it. To date a fact, use valid_until.');
  }
  return isProposal
    ? recordProposal(call, records, { page, note }, notes)
    : receiptFor(page, 'created', notes);
}

function stampsOf({ caller, now }: Call, given: unknown): JsonObject {
  // Anything but an object is left for the schema to refuse.
  const source = isJsonObject(given)
    ? { origin: originOf(caller), ...given, ...authorOf(caller) }
    : given;
  return { updated: toUtc(now), id: newId('pg'), recorded_at: toUtc(now), source };
}

function originOf({ principal, onBehalfOf, channel }: Caller): string {
  if (principal.startsWith('agent:') && !onBehalfOf) {
    return 'agent';
  }
  return channel === 'mcp' ? 'chat' : 'user';
}

export function reasonToHide(
  path: string,
  body: string,
  frontmatter: JsonObject,
): string | undefined {
  if (isStylePath(path)) {
    return 'a writing-style profile could be used to impersonate its owner';
  }
  if (holdsCredential(body) || holdsCredential(JSON.stringify(frontmatter))) {
    return 'it seems to hold a password or key';
  }
  return undefined;
}
