import { withoutAbsent } from '../../../pcp/json.ts';
import type { IncomingPage } from '../../import/format.ts';
import { pathFor } from '../../import/paths.ts';
import { messageTime, type Turn } from '../records/conversation.ts';
import { pageOf } from '../records/page.ts';
import { objectOf, paragraphs, textOf } from '../records/values.ts';
import { wordsOf } from './messages.ts';

/** What ChatGPT copies into conversations, and the members of a message that hold it. */
const SNAPSHOTS = [
  {
    path: 'chatgpt/custom-instructions',
    members: ['user_profile', 'user_instructions'],
    frontmatter: { title: 'Custom instructions for ChatGPT', type: 'procedural' },
  },
  {
    path: 'chatgpt/saved-memories',
    members: ['model_set_context'],
    frontmatter: { title: "ChatGPT's saved memories", type: 'semantic' },
  },
];

interface Origin {
  source: string;
  path: string;
  at?: string;
}

/** An export has no file of memories, so they are gathered from their traces in conversations. */
export class Memories {
  readonly #newest = new Map<string, { time: number; page: IncomingPage }>();

  /** Gives the memories that ChatGPT saved in these turns, and keeps any snapshot for `newest`. */
  *take(turns: readonly Turn[], origin: Origin): Generator<IncomingPage> {
    for (const turn of turns) {
      this.#keepSnapshots(turn, origin);
      const body = turn.message.recipient === 'bio' ? wordsOf(turn.message).trim() : '';
      // The same tool takes orders to forget, which are no memories.
      if (body !== '' && !/^forget\b/i.test(body)) {
        yield memoryPage(turn, body, origin);
      }
    }
  }

  newest(): IncomingPage[] {
    return [...this.#newest.values()].map(({ page }) => page);
  }

  #keepSnapshots({ message }: Turn, origin: Origin): void {
    const content = objectOf(message.content);
    for (const { path, members, frontmatter } of SNAPSHOTS) {
      const body = paragraphs(...members.map((member) => textOf(content[member])));
      if (body === '') {
        continue;
      }
      const updated = messageTime(message, 'create_time') ?? origin.at;
      const time = updated ? Date.parse(updated) : 0;
      if (time > (this.#newest.get(path)?.time ?? -Infinity)) {
        const found = { source: origin.source, record: content };
        const page = pageOf(found, { path, body, frontmatter: { ...frontmatter, updated } });
        this.#newest.set(path, { time, page });
      }
    }
  }
}

function memoryPage({ id, message }: Turn, body: string, origin: Origin): IncomingPage {
  const at = messageTime(message, 'create_time') ?? origin.at;
  const frontmatter = {
    updated: at,
    type: 'semantic',
    source: withoutAbsent({ basis: 'inferred', at }),
    derived_from: [origin.path],
  };
  const path = pathFor('chatgpt/memories', id);
  return pageOf({ source: origin.source, record: message }, { path, id, body, frontmatter });
}
