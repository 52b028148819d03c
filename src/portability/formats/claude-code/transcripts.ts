import { posix } from 'node:path';
import type { Message } from '../../../memory/conversation/format.ts';
import type { JsonObject } from '../../../pcp/json.ts';
import type { Incoming } from '../../import/format.ts';
import { pathFor } from '../../import/paths.ts';
import type { SourceFile } from '../../source/source.ts';
import { conversationPages, messageTime, textOfBlocks } from '../records/conversation.ts';
import { linesIn } from '../records/json.ts';
import { hasAll, hasAny, type Shape } from '../records/shape.ts';
import { objectOf, textOf } from '../records/values.ts';

/** Claude Code puts these into the person's turns. */
const INSERTED =
  /<(system-reminder|command-(?:name|message)|local-command-\w+|bash-std\w+|ide_\w+|task-notification)>.*?(?:<\/\1>|$)/gs;
const TYPED = /<\/?(?:command-args|bash-input)>/g;

export function isTranscript(shape: Shape): boolean {
  const isEvent = shape.has('type') && hasAny(shape, 'sessionId', 'leafUuid', 'snapshot.messageId');
  return isEvent || hasAll(shape, 'parentUuid', 'isSidechain');
}

/** One session, in the order of its lines: compaction and parallel tools break its chain of ids. */
export async function* readTranscript(file: SourceFile): AsyncGenerator<Incoming> {
  // By id, since a resumed session may repeat its earlier lines.
  const messages = new Map<unknown, Message>();
  const facts: JsonObject = {};
  for await (const line of linesIn(file)) {
    if ('outcome' in line) {
      yield line;
      continue;
    }
    const { uuid, sessionId, cwd, gitBranch, customTitle, aiTitle, summary } = line.record;
    facts.customTitle = customTitle ?? facts.customTitle;
    facts.title = aiTitle ?? summary ?? facts.title;
    const message = messageOf(line.record);
    if (message) {
      messages.set(uuid ?? line.source, message);
      Object.assign(facts, { sessionId, cwd, gitBranch });
    }
  }

  const { cwd, gitBranch } = facts;
  const id = textOf(facts.sessionId) || posix.parse(file.name).name;
  const said = [...messages.values()];
  // Opening a session adds lines to its file, so a repeat is told by what is imported.
  yield* conversationPages({ source: file.name, record: { ...facts, said } }, said, {
    path: pathFor('claude-code/sessions', id),
    id,
    frontmatter: { title: facts.customTitle ?? facts.title },
    fields: { cwd, gitBranch },
  });
}

function messageOf(line: JsonObject): Message | undefined {
  const { type: speaker, isSidechain, isMeta, isCompactSummary, isApiErrorMessage } = line;
  const isAside = isSidechain || isMeta || isCompactSummary || isApiErrorMessage;
  if (isAside || (speaker !== 'user' && speaker !== 'assistant')) {
    return undefined;
  }
  const words = textOfBlocks(objectOf(line.message).content);
  const text = speaker === 'user' ? words.replace(INSERTED, '').replace(TYPED, '').trim() : words;
  return text === '' ? undefined : { speaker, text, at: messageTime(line, 'timestamp') };
}
