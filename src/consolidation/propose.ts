import type { Call } from '../access/operation.ts';
import { newId } from '../keys/random.ts';
import { holdsCredential } from '../memory/credentials.ts';
import { compose } from '../memory/save.ts';
import { withoutAbsent } from '../pcp/json.ts';
import { DEFAULT_PARTITION, slugOf } from '../pcp/names.ts';
import { toUtc } from '../pcp/time.ts';
import type { Audience } from '../store/context/consolidation.ts';
import type { ContextRecords } from '../store/context/context-records.ts';
import type { Finding } from './distil.ts';

const SERVICE = 'service:consolidation';

/** Stores a finding as a new page that waits for review (PCP §5.6). Undefined if it is there already. */
export async function propose(
  call: Call,
  records: ContextRecords,
  { partition, sensitive }: Audience,
  { title, body, sources }: Finding,
): Promise<{ path: string; revision: string } | undefined> {
  const { caller, now } = call;
  const isSensitive = sensitive || holdsCredential(`${title}\n${body}`);
  const digest = caller.keys.digest('note', JSON.stringify([partition, sensitive, title, body]));
  const path = `consolidated/${slugOf(title) || 'page'}-${digest.toString('hex', 0, 4)}`;
  if (!(await records.pageChanges.claimPath(path))) {
    return undefined;
  }

  const author = { principal: SERVICE, on_behalf_of: caller.principal, client: 'holdall' };
  const expiries = sources.flatMap(({ frontmatter: { expires } }) =>
    expires ? Date.parse(expires) : [],
  );
  const frontmatter = withoutAbsent({
    title,
    type: 'semantic',
    partition: partition === DEFAULT_PARTITION ? undefined : partition,
    sensitivity: isSensitive ? 'sensitive' : undefined,
    derived_from: sources.map((source) => source.path),
    // What was meant to go must not live on in other words.
    expires: expiries.length > 0 ? toUtc(Math.min(...expiries)) : undefined,
    updated: toUtc(now),
    id: newId('pg'),
    recorded_at: toUtc(now),
    source: { origin: 'consolidation', basis: 'inferred', ...author },
    review: { state: 'proposed', generated: { by: SERVICE, at: toUtc(now) } },
  });
  const page = await records.pageChanges.create(compose({ path, frontmatter, body }, author));
  const id = newId('rv');
  await records.proposals.save({ id, page, state: 'proposed', author, proposedAt: now });
  call.trail.page(page);
  call.trail.object(id);
  return { path, revision: id };
}
