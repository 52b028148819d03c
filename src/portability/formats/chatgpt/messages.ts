import type { Message } from '../../../memory/conversation/format.ts';
import type { JsonObject } from '../../../pcp/json.ts';
import { attached, messageTime, shownBranch, type Turn } from '../records/conversation.ts';
import { listOf, objectOf, objectsOf, paragraphs, textOf } from '../records/values.ts';

/** Reasoning, tool traffic and the context that ChatGPT adds each have a type of their own. */
const SPOKEN = ['', 'text', 'multimodal_text'];

/** ChatGPT marks citations and widgets with characters of the private use area. */
const MARKUP = /\uE200[^\uE200\uE201]*\uE201/g;
const ENTITY = /^\uE200entity\uE202\["[^"]*", ?"([^"]*)"/;

export function shownTurns(conversation: JsonObject): Turn[] {
  const turns = Object.entries(objectOf(conversation.mapping)).map(([id, node]) => {
    const { parent, message } = objectOf(node);
    return { id, parent: textOf(parent), message: objectOf(message) };
  });
  const timeOf = ({ message }: Turn): number => Number(textOf(message.create_time)) || 0;
  turns.sort((a, b) => timeOf(a) - timeOf(b));
  return shownBranch(turns, conversation.current_node);
}

export function messagesOf(turns: readonly Turn[]): Message[] {
  return turns.flatMap(({ message }) => {
    const speaker = textOf(objectOf(message.author).role);
    const metadata = objectOf(message.metadata);
    const isShown =
      ['user', 'assistant'].includes(speaker) &&
      ['', 'all'].includes(textOf(message.recipient)) &&
      SPOKEN.includes(textOf(objectOf(message.content).content_type)) &&
      metadata.is_visually_hidden_from_conversation !== true;
    if (!isShown) {
      return [];
    }
    const files = objectsOf(metadata.attachments).map(({ name }) => attached(name));
    const text = paragraphs(wordsOf(message), ...files);
    return { speaker, text, at: messageTime(message, 'create_time') };
  });
}

/** A part is text, a transcript of speech, or a pointer to an image or a sound. */
export function wordsOf(message: JsonObject): string {
  const { parts, text } = objectOf(message.content);
  const texts = listOf(parts ?? text).map((part) => textOf(objectOf(part).text ?? part));
  return paragraphs(...texts).replace(MARKUP, (markup) => ENTITY.exec(markup)?.[1] ?? '');
}
