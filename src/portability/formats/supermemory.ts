import type { JsonObject } from '../../pcp/json.ts';
import { without } from '../../pcp/json.ts';
import type { Format, Incoming } from '../import/format.ts';
import type { SourceFile } from '../source/source.ts';
import { type Edge, linksOf } from './records/edges.ts';
import { eachRecord, type Found, type Records, recordsIn, soundOnly } from './records/json.ts';
import { datesOf, pageOf, pathOfRecord, timeIn } from './records/page.ts';
import { filesShaped, hasAny, type Shape } from './records/shape.ts';
import { objectOf, objectsOf, tagsOf, textOf } from './records/values.ts';

const LISTS = ['memories', 'documents', 'memoryEntries'];
const MARKS = ['containerTags', 'customId', 'connectionId', 'isLatest', 'memoryEntries'];

const EDGE_TYPES = new Map([
  ['updates', 'supersedes'],
  ['extends', 'refines'],
  ['derives', 'derived_from'],
]);

/** Links name a memory by its id, but its page lies under the id of its first version. */
interface Survey {
  paths: Map<string, string>;
  forgotten: Set<string>;
}

/** What supermemory's API returns when it lists documents or memories. It has no export file. */
export const supermemory: Format = {
  name: 'supermemory',
  claim: (files) => filesShaped(files, isListing),
  async *read(files) {
    const survey: Survey = { paths: new Map(), forgotten: new Set() };
    for await (const { record } of soundOnly(itemsIn(files))) {
      survey.paths.set(textOf(record.id), pathOf(record));
      if (record.isForgotten === true && record.isLatest !== false) {
        survey.forgotten.add(rootOf(record));
      }
    }
    yield* eachRecord(itemsIn(files), (found) => [itemPage(found, survey)]);
  },
};

function isListing(shape: Shape): boolean {
  return ['', ...LISTS.map((list) => `${list}.`)].some(
    (list) => shape.has(`${list}createdAt`) && hasAny(shape, ...MARKS.map((mark) => list + mark)),
  );
}

/** Documents and memories alike. A document may hold the memories that were drawn from it. */
async function* itemsIn(files: readonly SourceFile[]): Records {
  for (const file of files) {
    for await (const item of recordsIn(file, ...LISTS)) {
      if ('outcome' in item) {
        yield item;
        continue;
      }
      const { source, record } = item;
      yield { source, record: without(record, LISTS) };
      for (const [index, memory] of objectsOf(record.memoryEntries ?? record.memories).entries()) {
        yield { source: `${source}, memory ${index + 1}`, record: memory };
      }
    }
  }
}

function rootOf(record: JsonObject): string {
  return pathOfRecord('supermemory', record.rootMemoryId ?? record.id, record);
}

function pathOf(record: JsonObject): string {
  const version = `v${textOf(record.version) || textOf(record.id)}`;
  return record.isLatest === false ? pathOfRecord(rootOf(record), version, record) : rootOf(record);
}

/** As PCP's notes on interoperability map it. */
function itemPage(found: Found, { paths, forgotten }: Survey): Incoming {
  const { source, record } = found;
  if (record.isForgotten === true || forgotten.has(rootOf(record))) {
    return { source, outcome: 'skipped_erased', message: 'was forgotten in supermemory' };
  }
  const { memory, content, summary, customId, url, metadata, temporalContext } = record;
  const text = textOf(memory) || textOf(content);
  const basis = record.isInference ? 'inferred' : undefined;
  const lifecycle = record.isStatic ? 'validated' : undefined;
  const { frontmatter, note } = linksOf(edgesOf(record, paths));
  return pageOf(found, {
    path: pathOf(record),
    id: record.id,
    body: text || textOf(summary),
    frontmatter: {
      ...frontmatter,
      ...datesOf(record, 'createdAt', 'updatedAt', { basis }),
      title: record.title,
      type: record.isStatic ? 'semantic' : undefined,
      tags: tagsOf(record.containerTags, record.spaceContainerTag),
      lifecycle: record.isLatest === false ? 'archived' : lifecycle,
      expires: timeIn(record, 'forgetAfter'),
    },
    fields: { customId, url, metadata, temporalContext },
    note: text ? note : 'has only its summary, since the listing left out its content',
  });
}

function edgesOf(record: JsonObject, paths: Survey['paths']): Edge[] {
  return Object.entries(objectOf(record.memoryRelations)).flatMap(([id, relation]) => {
    const target = paths.get(id);
    const type = textOf(relation);
    return target ? { type: EDGE_TYPES.get(type) ?? type, target } : [];
  });
}
