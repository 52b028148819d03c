import { readFileSync } from 'node:fs';
import { z } from 'zod';

/** Category 5 asks about things that were never said, so there is nothing to recall. */
const LAST_CATEGORY = 4;

const turnsSchema = z.array(
  z.object({
    dia_id: z.string(),
    speaker: z.string(),
    text: z.string(),
    blip_caption: z.string().optional(),
  }),
);

const fileSchema = z
  .array(
    z.object({
      sample_id: z.string(),
      conversation: z.record(z.string(), z.unknown()),
      qa: z.array(
        z.object({
          question: z.string(),
          answer: z.unknown().optional(),
          evidence: z.array(z.string()),
          category: z.int(),
        }),
      ),
    }),
  )
  .min(1);

/** Gives `{name, sittings: {id, at, turns: {id, line}[]}[], questions}` for each conversation. */
export function loadConversations(file) {
  const parsed = fileSchema.safeParse(JSON.parse(readFileSync(file, 'utf8')));
  if (!parsed.success) {
    const [{ path, message }] = parsed.error.issues;
    throw new Error(`It is not in LoCoMo's format. At /${path.join('/')}: ${message}`);
  }
  return parsed.data.map(({ sample_id, conversation, qa }) => {
    const sittings = sittingsOf(conversation);
    const turnIds = new Set(sittings.flatMap(({ turns }) => turns.map(({ id }) => id)));
    const questions = qa
      .filter(({ category }) => category <= LAST_CATEGORY)
      .map((question) => ({ ...question, evidence: evidenceOf(question, turnIds) }))
      .filter(({ evidence }) => evidence.length > 0);
    return { name: sample_id, sittings, questions };
  });
}

function sittingsOf(conversation) {
  return Object.keys(conversation)
    .filter((key) => /^session_\d+$/.test(key))
    .map((id) => ({
      id,
      at: timeOf(conversation[`${id}_date_time`]),
      turns: turnsSchema.parse(conversation[id]).map(toTurn),
    }));
}

function toTurn({ dia_id, speaker, text, blip_caption }) {
  const photo = blip_caption ? ` [photo: ${blip_caption}]` : '';
  return { id: dia_id, line: `${speaker}: ${text}${photo}`.replace(/\s+/g, ' ').trim() };
}

/** From "1:47 pm on 18 May, 2023". */
function timeOf(text) {
  const [time, day] = String(text).split(' on ');
  const parsed = Date.parse(`${day} ${time} UTC`);
  if (Number.isNaN(parsed)) {
    throw new Error(`A sitting has no readable time: ${text}`);
  }
  return new Date(parsed).toISOString();
}

/** A few entries hold several ids, or one that names no turn. */
function evidenceOf({ evidence }, turnIds) {
  const ids = new Set(evidence.join(' ').match(/D\d+:\d+/g));
  return [...ids].filter((id) => turnIds.has(id));
}
