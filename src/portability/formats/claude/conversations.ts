import type { Message } from '../../../memory/conversation/format.ts';
import type { JsonObject } from '../../../pcp/json.ts';
import type { IncomingPage } from '../../import/format.ts';
import {
  attached,
  conversationPages,
  messageTime,
  shownBranch,
  type Turn,
  textOfBlocks,
} from '../records/conversation.ts';
import type { Found } from '../records/json.ts';
import { pathOfRecord, timeIn } from '../records/page.ts';
import { lineOf, objectOf, objectsOf, paragraphs, textOf } from '../records/values.ts';

const SUMMARY_LENGTH = 700;

export function conversationOf(found: Found): IncomingPage[] {
  const { record } = found;
  const turns = objectsOf(record.chat_messages).map((message) => ({
    id: textOf(message.uuid),
    parent: textOf(message.parent_message_uuid),
    message,
  }));
  const messages = shownBranch(turns, record.current_leaf_message_uuid).map(messageOf);
  return conversationPages(found, messages, {
    path: pathOfRecord('claude/conversations', record.uuid, record),
    id: record.uuid,
    frontmatter: {
      title: record.name,
      updated: timeIn(record, 'updated_at'),
      source: { at: timeIn(record, 'created_at') },
    },
    fields: { summary: lineOf(record.summary, SUMMARY_LENGTH) },
  });
}

function messageOf({ message }: Turn): Message {
  // Browser extensions leave `text` empty, and Claude's own export mixes thinking into it.
  const words = textOfBlocks(message.content) || textOf(message.text);
  const artifacts = objectsOf(message.content)
    .filter(({ type, name }) => type === 'tool_use' && name === 'artifacts')
    .map(({ input }) => textOf(objectOf(input).content));
  return {
    speaker: message.sender === 'human' ? 'user' : (lineOf(message.sender, 100) ?? ''),
    text: paragraphs(words, ...artifacts, ...attachmentsOf(message)),
    at: messageTime(message, 'created_at'),
  };
}

/** Claude turns a long pasted text into an attachment, so its content is part of what was said. */
function attachmentsOf(message: JsonObject): string[] {
  const texts = objectsOf(message.attachments);
  const named = new Set(texts.map(({ file_name }) => file_name));
  const others = objectsOf(message.files).filter(({ file_name }) => !named.has(file_name));
  return [...texts, ...others].map((file) =>
    paragraphs(attached(file.file_name), textOf(file.extracted_content)),
  );
}
