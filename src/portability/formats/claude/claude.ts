import { posix } from 'node:path';
import type { Format } from '../../import/format.ts';
import { invalid, Unreadable } from '../../import/unreadable.ts';
import { eachRecord, recordsIn } from '../records/json.ts';
import { filesShaped, hasAll, hasAny, type Shape, shapeOf } from '../records/shape.ts';
import { conversationOf } from './conversations.ts';
import { memoriesOf, projectOf } from './knowledge.ts';

/** The account's details, and the files that an account without projects or memories has empty. */
const LEFT_OUT = /^((users|projects|memories|login_history)\.json|light_metadata-\d+\.zip)$/;

const ONLY_MANIFEST =
  "only lists the export's zips. Download them into one folder, and import that folder";

/** Claude's data export: one zip, or a manifest and a zip for each kind of data. */
export const claude: Format = {
  name: 'claude',
  async claim(files) {
    const own = await filesShaped(files, (shape) => !!readerFor(shape) || isManifest(shape));
    const leftOut = files.filter(({ name }) => LEFT_OUT.test(posix.basename(name)));
    return own.length > 0 ? [...new Set([...own, ...leftOut])] : [];
  },
  async *read(files) {
    for (const file of files) {
      const shape = await shapeOf(file);
      const reader = readerFor(shape);
      if (reader) {
        yield* eachRecord(recordsIn(file), reader);
      } else if (isManifest(shape) && files.length === 1) {
        yield invalid(file.name, new Unreadable(ONLY_MANIFEST));
      }
    }
  },
};

function readerFor(shape: Shape) {
  if (shape.has('chat_messages')) {
    return conversationOf;
  }
  if (hasAny(shape, 'conversations_memory', 'project_memories', 'memory_files')) {
    return memoriesOf;
  }
  const isProject = shape.has('uuid') && hasAny(shape, 'prompt_template', 'docs.filename');
  return isProject ? projectOf : undefined;
}

function isManifest(shape: Shape): boolean {
  return hasAll(shape, 'data_files.category', 'data_files.export_url');
}
