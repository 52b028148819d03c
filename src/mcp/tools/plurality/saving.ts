import { z } from 'zod';
import type { Caller } from '../../../access/caller.ts';
import { defineOperation } from '../../../access/operation.ts';
import { addNote } from '../../../memory/add-page.ts';
import { commitPages, type MemoryServices } from '../../../memory/commit.ts';
import {
  conversationTitle,
  MAX_MESSAGES_AT_ONCE,
  submitConversation,
} from '../../../memory/conversation/save-conversation.ts';
import { mayAddTo, mayWriteOrPropose } from '../../../memory/permissions.ts';
import type { Receipt } from '../../../memory/receipt.ts';
import { titleFrom } from '../../../memory/titles.ts';
import { PcpError } from '../../../pcp/errors.ts';
import { frontmatterKeys } from '../../../pcp/frontmatter.ts';
import { labelSchema } from '../../../pcp/names.ts';
import { CHANGES, defineTool } from '../../tool.ts';
import { requireBucket } from './buckets.ts';
import { summaryOf } from './items.ts';
import { inline, lines, markdownSchema } from './markdown.ts';

const ASK_FIRST = 'Call get_user_memory_buckets first, and ask the user which bucket to use.';

const bucketKey = z.string().describe("The bucket's id, from get_user_memory_buckets.");
const optionalKeys = {
  title: frontmatterKeys.title.optional().describe('Default: made from the first line.'),
  source_platform: labelSchema.default('unknown').describe('Your name, such as claude.'),
};

function frontmatterFor(
  caller: Caller,
  { profile_id, source_platform }: { profile_id: string; source_platform: string },
  title: string,
) {
  requireBucket(caller, profile_id);
  if (!mayAddTo(caller, profile_id)) {
    throw new PcpError('forbidden', 'you are a viewer of that bucket, and cannot add to it');
  }
  return { title, partition: profile_id, x_source_platform: `mcp-${source_platform}` };
}

function answer(
  receipt: Receipt,
  { title, partition }: { title: string; partition: string },
  text: string,
  more?: string,
): { result: string } {
  return {
    result: lines(
      receipt.applied ? 'Saved.' : 'Not saved yet: it awaits review.',
      `- Title: ${inline(title)}`,
      `- Context ID: \`${receipt.id ?? `/${receipt.path}`}\``,
      `- Bucket ID: \`${partition}\``,
      `- Description: ${summaryOf(text)}`,
      more,
      ...(receipt.notes ?? []),
    ),
  };
}

export const saveMemoryTool = defineTool({
  title: 'Save memory',
  description:
    'Call this when the user asks you to remember something that will still matter later. Do ' +
    `not save greetings, guesses or passwords. ${ASK_FIRST}`,
  hints: CHANGES,
  operation: defineOperation({
    action: 'save_memory',
    input: z.object({
      profile_id: bucketKey,
      content: z.string().regex(/\S/, 'must not be blank').describe('Markdown, up to 1 MiB.'),
      ...optionalKeys,
    }),
    output: markdownSchema,
    admit: mayWriteOrPropose,
    categories: ['memory'],
    async run(call, input, services: MemoryServices) {
      const title = input.title ?? titleFrom(input.content) ?? 'Note';
      const frontmatter = frontmatterFor(call.caller, input, title);
      const receipt = await commitPages(call, services, (records) =>
        addNote(call, records, input.content, frontmatter),
      );
      return answer(receipt, frontmatter, input.content);
    },
  }),
});

const turnSchema = z.object({ role: z.enum(['user', 'assistant']), content: z.string() });

export const saveConversationTool = defineTool({
  title: 'Save conversation',
  description:
    'Call this when the user asks you to keep this conversation. Send all of it, word for word; ' +
    `sending it again later adds only the new messages. ${ASK_FIRST}`,
  hints: CHANGES,
  operation: defineOperation({
    action: 'save_conversation',
    input: z.object({
      profile_id: bucketKey,
      chat_history: z.array(turnSchema).min(1).max(MAX_MESSAGES_AT_ONCE).describe('Oldest first.'),
      ...optionalKeys,
    }),
    output: markdownSchema,
    admit: mayWriteOrPropose,
    categories: ['memory'],
    async run(call, input, services: MemoryServices) {
      const messages = input.chat_history.map(({ role, content }) => ({
        speaker: role,
        text: content,
      }));
      const title = input.title ?? conversationTitle(messages);
      const frontmatter = frontmatterFor(call.caller, input, title);
      const receipt = await commitPages(call, services, (records) =>
        submitConversation(call, records, { messages, frontmatter }),
      );
      const opening = messages[0]?.text ?? '';
      return answer(receipt, frontmatter, opening, `- Messages: ${receipt.messages}`);
    },
  }),
});
