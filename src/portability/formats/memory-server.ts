import type { JsonObject } from '../../pcp/json.ts';
import { toUtcIfSet } from '../../pcp/time.ts';
import type { Format, Incoming, IncomingPage } from '../import/format.ts';
import { pathFor } from '../import/paths.ts';
import { eachFile, Unreadable } from '../import/unreadable.ts';
import type { SourceFile } from '../source/source.ts';
import { addTo, linksOf } from './records/edges.ts';
import { eachRecord, type Found, linesIn, soundOnly } from './records/json.ts';
import { pageOf } from './records/page.ts';
import { filesShaped, hasAll } from './records/shape.ts';
import { listOf, paragraphs, tagsOf, textOf } from './records/values.ts';

/** The knowledge graph of MCP's reference memory server. Each entity becomes a page. */
export const memoryServer: Format = {
  name: 'server-memory',
  claim: (files) =>
    filesShaped(
      files,
      (shape) => hasAll(shape, 'name', 'entityType') || hasAll(shape, 'from', 'relationType'),
    ),
  read: (files) => eachFile(files, readGraph),
};

async function* readGraph(file: SourceFile): AsyncGenerator<Incoming> {
  const relations = new Map<string, JsonObject[]>();
  const described = new Set<string>();
  for await (const { record } of soundOnly(linesIn(file))) {
    if (isRelation(record)) {
      addTo(relations, textOf(record.from), record);
    } else if (isEntity(record)) {
      described.add(textOf(record.name));
    }
  }

  yield* eachRecord(linesIn(file), function* ({ source, record }) {
    const from = textOf(record.from);
    if (isEntity(record)) {
      yield entityPage({ source, record }, relations.get(textOf(record.name)), file);
    } else if (!isRelation(record)) {
      throw new Unreadable('is neither an entity with a name nor a relation with two ends');
    } else if (!described.has(from)) {
      // The server takes relations from entities that it does not have.
      described.add(from);
      yield entityPage({ source, record: { name: from } }, relations.get(from), file);
    }
  });
}

function isEntity({ type, name }: JsonObject): boolean {
  return type === 'entity' && textOf(name) !== '';
}

function isRelation({ type, from, to }: JsonObject): boolean {
  return type === 'relation' && textOf(from) !== '' && textOf(to) !== '';
}

function entityPage(found: Found, own: JsonObject[] | undefined, file: SourceFile): IncomingPage {
  const { name, entityType, observations } = found.record;
  const relations = (own ?? []).map(({ relationType, to }) => ({
    type: textOf(relationType),
    to: textOf(to),
    target: pathOf(to),
  }));
  const { frontmatter, note } = linksOf(relations);
  // As sentences too, so that search finds them.
  const sentences = relations.map(({ type, to }) => `${textOf(name)} ${type} ${to}`);
  return pageOf(
    { source: found.source, record: { ...found.record, relations: own } },
    {
      path: pathOf(name),
      body: paragraphs(bullets(listOf(observations)), bullets(sentences)) || textOf(name),
      frontmatter: {
        ...frontmatter,
        title: name,
        updated: toUtcIfSet(file.modified),
        type: 'semantic',
        tags: tagsOf(entityType),
      },
      note,
    },
  );
}

function pathOf(name: unknown): string {
  return pathFor('entities', textOf(name));
}

function bullets(items: readonly unknown[]): string {
  const texts = items.map((item) => textOf(item) || JSON.stringify(item));
  return texts.map((text) => `- ${text.replaceAll('\n', '\n  ')}`).join('\n');
}
