import { z } from 'zod';
import { type Call, defineOperation, withScopes } from '../../access/operation.ts';
import { PcpError } from '../../pcp/errors.ts';
import { frontmatterKeys } from '../../pcp/frontmatter.ts';
import { type JsonObject, withoutAbsent } from '../../pcp/json.ts';
import { MAX_PAGE_BYTES } from '../../pcp/limits.ts';
import { labelSchema, MAX_PATH_LENGTH, pathSchema } from '../../pcp/names.ts';
import { isApproved, partitionOf } from '../../pcp/page-summary.ts';
import { dateOrTimeSchema } from '../../pcp/time.ts';
import type { ContextRecords } from '../../store/context/context-records.ts';
import { commitPages, type MemoryServices } from '../commit.ts';
import { pathOfPart, relationsOfPart, titleOfPart } from '../long-text.ts';
import { becomesProposal, homePartition, scopeToSave } from '../permissions.ts';
import { type Receipt, receiptSchema } from '../receipt.ts';
import { titleFrom } from '../titles.ts';
import { submitWrite } from '../write-page.ts';
import { blocksOf, fillParts, type Message, normalize } from './format.ts';
import { unsaved } from './overlap.ts';
import { recognize, type Saved, savedAt } from './parts.ts';

export const MAX_MESSAGES_AT_ONCE = 5000;

const messageSchema = z.strictObject({
  speaker: labelSchema.describe('user, assistant, or a name.'),
  text: z.string().describe('What they said, word for word.'),
  at: dateOrTimeSchema.optional().describe('When, if you know: a date or an RFC 3339 time.'),
});

const outputSchema = receiptSchema.extend({
  added: z.int(),
  messages: z.int(),
  parts: z.array(z.string()),
});

export type ConversationReceipt = z.infer<typeof outputSchema>;

export interface Conversation {
  messages: readonly Message[];
  path?: string;
  /** For a new conversation. One that is continued keeps what it has. */
  frontmatter: JsonObject & { title?: string; partition?: string };
}

export const saveConversation = defineOperation({
  action: 'page_save_conversation',
  input: z.object({
    messages: z.array(messageSchema).min(1).max(MAX_MESSAGES_AT_ONCE).describe('Oldest first.'),
    path: pathSchema
      .max(MAX_PATH_LENGTH - '/part-9999'.length)
      .optional()
      .describe('To continue a saved conversation: the path that saving it returned.'),
    title: frontmatterKeys.title.optional().describe('Short and specific.'),
    tags: frontmatterKeys.tags,
    sensitivity: frontmatterKeys.sensitivity,
    partition: frontmatterKeys.partition,
  }),
  output: outputSchema,
  admit: (caller) => withScopes(scopeToSave(caller), 'ext.page:write')(caller),
  categories: ['memory', 'ext.page'],
  run: (call, { messages, path, ...frontmatter }, services: MemoryServices) =>
    commitPages(call, services, (records) =>
      submitConversation(call, records, { messages, path, frontmatter }),
    ),
});

/** Saves or proposes the messages that are not saved yet. Call it in a commit. */
export async function submitConversation(
  call: Call,
  records: ContextRecords,
  conversation: Conversation,
): Promise<ConversationReceipt> {
  const sent = conversation.messages.map(normalize);
  const saved = await locate(call, records, conversation, sent);
  const added = unsaved(saved.messages, sent);

  const lastIndex = Math.max(0, saved.parts.length - 1);
  const last = saved.parts[lastIndex];
  // An append may first have to end the page's last line.
  const used = Buffer.byteLength(last?.body ?? '') + 1;
  const bodies = fillParts(added.flatMap(blocksOf), MAX_PAGE_BYTES, used);
  const paths = Array.from({ length: lastIndex + bodies.length }, (_, index) =>
    pathOfPart(saved.path, index),
  );

  const shared = sharedFrontmatter(saved, conversation, sent);
  const receipts: Receipt[] = [];
  for (const [offset, body] of bodies.entries()) {
    const index = lastIndex + offset;
    const exists = index < saved.parts.length;
    const receipt = await submitWrite(call, records, {
      path: pathOfPart(saved.path, index),
      body,
      mode: exists ? 'append' : 'create',
      supplied: withoutAbsent({
        ...(!exists && frontmatterOfPart(shared, saved.path, index)),
        x_continued_in: paths[index + 1],
      }),
      clear: [],
    });
    shared.sensitivity = receipt.sensitivity ?? shared.sensitivity;
    receipts.push(receipt);
  }

  const receipt = summarizeReceipts(call, saved, receipts);
  return {
    ...receipt,
    added: added.length,
    messages: saved.messages.length + added.length,
    parts: paths,
  };
}

async function locate(
  call: Call,
  records: ContextRecords,
  { path, frontmatter: { partition } }: Conversation,
  sent: readonly Message[],
): Promise<Saved> {
  if (path === undefined) {
    const home = partition ?? homePartition(call.caller);
    // Refuses a partition that is closed to the caller before anything is looked up in it.
    becomesProposal(call.caller, home, false);
    return recognize(call, records, home, sent);
  }
  const saved = await savedAt(call, records, path);
  const first = saved.parts[0]?.page;
  if (first && saved.messages.length === 0) {
    throw new PcpError('conflict', 'the page at that path is not a conversation; choose another');
  }
  if (first && partition !== undefined && partition !== partitionOf(first.frontmatter)) {
    throw new PcpError(
      'conflict',
      'that conversation is in another partition; leave partition out',
    );
  }
  return saved;
}

export function conversationTitle([opening]: readonly Message[]): string {
  return titleFrom(opening?.text ?? '') ?? 'Conversation';
}

/** What all the parts have in common. */
function sharedFrontmatter(
  { parts }: Saved,
  { frontmatter }: Conversation,
  sent: readonly Message[],
): JsonObject {
  const first = parts[0]?.page.frontmatter;
  if (first) {
    const { title, type, tags, sensitivity, expires } = first;
    return { title, type, tags, sensitivity, expires, partition: partitionOf(first) };
  }
  const at = sent.find((message) => message.at)?.at;
  const title = frontmatter.title ?? conversationTitle(sent);
  return { type: 'episodic', ...(at && { source: { at } }), ...frontmatter, title };
}

function frontmatterOfPart(shared: JsonObject, path: string, index: number): JsonObject {
  if (index === 0) {
    return shared;
  }
  return {
    ...shared,
    title: titleOfPart(shared.title, index),
    relations: relationsOfPart(path, index),
  };
}

/** One receipt, under the first part's path and id. */
function summarizeReceipts(call: Call, { path, parts }: Saved, receipts: Receipt[]): Receipt {
  const written = receipts.filter(({ change }) => change !== 'unchanged');
  call.trail.count({ written: written.length });
  const [receipt] = [...written, ...receipts] as [Receipt];
  const first = parts[0]?.page;
  const notes = [...new Set(receipts.flatMap((each) => each.notes ?? []))];
  const waits = parts.some(({ page, body }) => body !== page.body || !isApproved(page.frontmatter));
  if (waits && receipt.applied) {
    notes.push('Some of its messages are a proposal that still awaits review.');
  }
  return withoutAbsent({
    ...receipt,
    path,
    id: first ? first.frontmatter.id : receipt.id,
    applied: receipt.applied && !waits,
    notes: notes.length > 0 ? notes : undefined,
  });
}
