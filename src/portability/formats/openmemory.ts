import { posix } from 'node:path';
import type { Format, Incoming } from '../import/format.ts';
import { eachFile } from '../import/unreadable.ts';
import type { SourceFile } from '../source/source.ts';
import { eachRecord, type Found, linesIn, recordsAt, soundOnly } from './records/json.ts';
import { datesOf, pageOf, pathOfRecord } from './records/page.ts';
import { filesShaped, hasAll, type Shape, shapeOf } from './records/shape.ts';
import { listOf, tagsOf, textOf } from './records/values.ts';

/** OpenMemory's backup. It holds every memory twice, and either of its files will do. */
export const openMemory: Format = {
  name: 'openmemory',
  async claim(files) {
    const own = await filesShaped(files, (shape) => isTables(shape) || isLines(shape));
    const copies = files.filter(({ name }) => posix.basename(name) === 'memories.jsonl.gz');
    return own.length > 0 ? [...own, ...copies] : [];
  },
  async *read(files) {
    const tables = await filesShaped(files, isTables);
    yield* eachFile(tables, readTables);
    for (const file of tables.length === 0 ? files : []) {
      if (isLines(await shapeOf(file))) {
        yield* eachRecord(linesIn(file), (found) => [memoryOf(found, new Map())]);
      }
    }
  },
};

function isTables(shape: Shape): boolean {
  return hasAll(shape, 'user.user_id', 'apps') || hasAll(shape, 'apps', 'memories.category_ids');
}

function isLines(shape: Shape): boolean {
  return hasAll(shape, 'id', 'content', 'state', 'categories');
}

async function* readTables(file: SourceFile): AsyncGenerator<Incoming> {
  const names = new Map<unknown, unknown>();
  for await (const { record } of soundOnly(recordsAt(file, ['$.apps.*', '$.categories.*']))) {
    names.set(record.id, record.name);
  }
  yield* eachRecord(recordsAt(file, ['$.memories.*']), (found) => [memoryOf(found, names)]);
}

function memoryOf(found: Found, names: ReadonlyMap<unknown, unknown>): Incoming {
  const { source, record } = found;
  const { id, state, metadata } = record;
  if (state === 'deleted') {
    return { source, outcome: 'skipped_erased', message: 'was deleted in OpenMemory' };
  }
  const categories = listOf(record.category_ids).map((category) => names.get(category));
  return pageOf(found, {
    path: pathOfRecord('openmemory', id, record),
    id,
    body: textOf(record.content),
    frontmatter: {
      ...datesOf(record, 'created_at', 'updated_at'),
      type: 'semantic',
      tags: tagsOf(record.categories, categories),
      lifecycle: state === 'archived' ? 'archived' : undefined,
      // Pausing is how a person keeps a memory from their assistants there.
      sensitivity: state === 'paused' ? 'sensitive' : undefined,
    },
    fields: { app: record.app ?? names.get(record.app_id), metadata },
  });
}
