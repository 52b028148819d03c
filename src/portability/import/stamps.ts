import type { Call } from '../../access/operation.ts';
import { newId } from '../../keys/random.ts';
import { authorOf } from '../../memory/authors.ts';
import { reasonToHide } from '../../memory/new-page.ts';
import { usesReview } from '../../memory/permissions.ts';
import { compose } from '../../memory/save.ts';
import { withoutBlanks } from '../../memory/supplied-frontmatter.ts';
import { titleFrom } from '../../memory/titles.ts';
import type { Frontmatter } from '../../pcp/frontmatter.ts';
import { withoutAbsent } from '../../pcp/json.ts';
import { DEFAULT_PARTITION, pathSchema } from '../../pcp/names.ts';
import { partitionOf } from '../../pcp/page-summary.ts';
import { toUtc } from '../../pcp/time.ts';
import { validate } from '../../pcp/validation.ts';
import type { PageContent } from '../../store/context/page-sealing.ts';
import type { IncomingPage } from './format.ts';
import { type Terms, targetPartition } from './terms.ts';

/** The page as it is stored where its path is free (PCP §8.7.3 items 1, 2, 4 and 7). */
export function stamp(
  call: Call,
  terms: Terms,
  page: IncomingPage & { format: string },
): PageContent {
  // `compose` checks whatever of this is kept.
  const given = withoutBlanks(page.frontmatter) as Partial<Frontmatter>;
  const { id, source, review, partition, recorded_at, x_import, x_edited_by, ...kept } = given;
  const now = toUtc(call.now);
  const target = targetPartition(terms, partitionOf(given));
  const author = authorFor(call, terms, source);
  // Its editors are the source's word, and in place would pass for this server's stamp.
  const fields = withoutAbsent({ x_import, x_edited_by, ...page.fields });

  const frontmatter = withoutBlanks({
    ...kept,
    title: kept.title || (titleFrom(page.body) ?? page.path),
    updated: kept.updated ?? now,
    id: newId('pg'),
    recorded_at: now,
    partition: target === DEFAULT_PARTITION ? undefined : target,
    source: withoutAbsent({
      origin: 'import',
      basis: source?.basis,
      ...author,
      client: call.caller.client,
      session: source?.session,
      at: source?.at ?? recorded_at,
    }),
    review: reviewFor(call, terms, author.principal),
    x_import: withoutAbsent({
      format: page.format,
      at: now,
      exporter: terms.archive?.summary.exporter,
      context: terms.archive?.context,
      id: page.id ?? id,
      sha256: page.sha256,
      recorded_at,
      source: source && withoutAbsent(source),
      review,
      partition: partitionOf(given) === target ? undefined : partition,
      fields: Object.keys(fields).length > 0 ? fields : undefined,
    }),
  });
  if (!kept.sensitivity && reasonToHide(page.path, page.body, frontmatter)) {
    frontmatter.sensitivity = 'sensitive';
  }
  const path = validate(pathSchema, page.path);
  return compose({ path, frontmatter, body: page.body }, authorOf(call.caller));
}

/** Ids are local to a context, so only a mapped one carries over. */
function authorFor(
  { caller }: Call,
  { principals }: Terms,
  source: Frontmatter['source'],
): { principal: string; on_behalf_of?: string } {
  const principal = principals.get(source?.principal ?? '');
  return {
    principal: principal ?? caller.principal,
    on_behalf_of: principal ? principals.get(source?.on_behalf_of ?? '') : caller.onBehalfOf,
  };
}

function reviewFor({ caller, now }: Call, terms: Terms, by: string): Frontmatter['review'] {
  if (!usesReview(caller)) {
    return undefined;
  }
  const at = toUtc(now);
  return terms.approvesAll
    ? { state: 'approved', generated: { by, at }, verified: [{ by: caller.principal, at }] }
    : { state: 'proposed', generated: { by, at } };
}
