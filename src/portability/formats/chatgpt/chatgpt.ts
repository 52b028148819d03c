import { posix } from 'node:path';
import type { Format, Incoming } from '../../import/format.ts';
import { invalid, Unreadable } from '../../import/unreadable.ts';
import type { SourceFile } from '../../source/source.ts';
import { conversationPages } from '../records/conversation.ts';
import { eachRecord, type Found, recordsIn, soundOnly } from '../records/json.ts';
import { pathOfRecord, timeIn } from '../records/page.ts';
import { filesShaped, hasAny, type Shape, shapeOf } from '../records/shape.ts';
import { listOf, objectOf, textOf } from '../records/values.ts';
import { Memories } from './memories.ts';
import { messagesOf, shownTurns } from './messages.ts';

/** The account's details, and `chat.html`, which holds every conversation a second time. */
const LEFT_OUT = [
  'chat.html',
  'conversation_asset_file_names.json',
  'export_manifest.json',
  'message_feedback.json',
  'model_comparisons.json',
  'shared_conversations.json',
  'user.json',
  'user_settings.json',
];

/** ChatGPT's data export: one `conversations.json`, or many shards of it. */
export const chatgpt: Format = {
  name: 'chatgpt',
  async claim(files) {
    const shards = await filesShaped(files, isConversation);
    const leftOut = files.filter(({ name }) => LEFT_OUT.includes(posix.basename(name)));
    return shards.length > 0 ? [...new Set([...shards, ...leftOut])] : [];
  },
  async *read(files) {
    const memories = new Memories();
    for (const file of files) {
      const shape = await shapeOf(file);
      if (isConversation(shape)) {
        yield* eachRecord(recordsIn(file), (found) => pagesOf(found, memories));
      } else if (shape.has('logical_files')) {
        yield* missingShards(file, files);
      }
    }
    yield* memories.newest();
  },
};

function isConversation(shape: Shape): boolean {
  const hasNodes = [...shape].some((member) => /^mapping\..+\.(message|parent)$/.test(member));
  return hasNodes || (shape.has('mapping') && hasAny(shape, 'create_time', 'current_node'));
}

function* pagesOf(found: Found, memories: Memories): Generator<Incoming> {
  const { record } = found;
  const id = record.conversation_id ?? record.id;
  const path = pathOfRecord('chatgpt/conversations', id, record);
  const turns = shownTurns(record);
  // The person asked that this one be kept out of the assistant's memory.
  const sensitivity = record.is_do_not_remember === true ? 'sensitive' : undefined;
  const { title, gizmo_id, default_model_slug, is_archived } = record;

  const updated = timeIn(record, 'update_time');
  const at = timeIn(record, 'create_time');
  yield* conversationPages(found, messagesOf(turns), {
    path,
    id,
    frontmatter: { title, updated, sensitivity, source: { at } },
    fields: { gizmo_id, default_model_slug, is_archived: is_archived || undefined },
  });
  if (!sensitivity) {
    yield* memories.take(turns, { source: found.source, path, at: at ?? updated });
  }
}

async function* missingShards(
  manifest: SourceFile,
  files: readonly SourceFile[],
): AsyncGenerator<Incoming> {
  const present = new Set(files.map(({ name }) => posix.basename(name)));
  for await (const { record } of soundOnly(recordsIn(manifest))) {
    const listed = objectOf(objectOf(record.logical_files)['conversations.json']).files;
    for (const name of listOf(listed).map(textOf)) {
      if (!present.has(posix.basename(name))) {
        yield invalid(name, new Unreadable("is in the export's manifest, but is missing or empty"));
      }
    }
  }
}
