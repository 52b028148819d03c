import { pageTypeSchema } from '../../pcp/frontmatter.ts';
import type { Format, Incoming } from '../import/format.ts';
import { pathFor } from '../import/paths.ts';
import { eachFile } from '../import/unreadable.ts';
import type { SourceFile } from '../source/source.ts';
import { addTo, type Edge, linksOf } from './records/edges.ts';
import { eachRecord, type Found, recordsAt, soundOnly } from './records/json.ts';
import { datesOf, pageOf, pathOfRecord } from './records/page.ts';
import { filesShaped } from './records/shape.ts';
import { lineOf, tagsOf, textOf } from './records/values.ts';

const NODE_TEXT = /\.nodes\..+\.content_(summary|full)$/;

/** The one file in which Genesys, now called papez, keeps each user's graph. */
export const genesys: Format = {
  name: 'genesys',
  claim: (files) => filesShaped(files, (shape) => [...shape].some((name) => NODE_TEXT.test(name))),
  read: (files) => eachFile(files, readGraphs),
};

async function* readGraphs(file: SourceFile): AsyncGenerator<Incoming> {
  const edges = new Map<string, Edge[]>();
  for await (const { record } of soundOnly(recordsAt(file, ['$.*.edges.*']))) {
    const { source_id, target_id, type, weight } = record;
    const target = lineOf(target_id);
    if (target && textOf(source_id)) {
      const edge = { type: textOf(type), target: pathFor('genesys', target), weight };
      addTo(edges, textOf(source_id), edge);
    }
  }
  yield* eachRecord(recordsAt(file, ['$.*.nodes.*']), (found) => [
    nodePage(found, edges.get(textOf(found.record.id))),
  ]);
}

function nodePage({ source, record, member }: Found, edges: readonly Edge[] = []): Incoming {
  const { id, status, pinned, category, entity_refs, created_at } = record;
  if (status === 'pruned') {
    return { source, outcome: 'skipped_erased', message: 'was forgotten in Genesys' };
  }
  const body = textOf(record.content_full) || textOf(record.content_summary);
  const session = lineOf(record.source_session);
  const { frontmatter, note } = linksOf(edges);
  // Every recall changes a node's scores, so a repeat is told by what is imported.
  const imported = { id, body, status, pinned, category, entity_refs, created_at, edges };
  return pageOf(
    { source, record: imported },
    {
      path: pathOfRecord('genesys', id, imported),
      id,
      body,
      frontmatter: {
        ...frontmatter,
        ...datesOf(record, 'created_at', 'updated_at', { session }),
        type: pageTypeSchema.safeParse(status).data,
        tags: tagsOf(category),
        lifecycle: status === 'dormant' ? 'stale' : undefined,
        importance: pinned === true || status === 'core' ? 1 : undefined,
      },
      fields: { user: member, status, pinned, entity_refs },
      note,
    },
  );
}
