import { chat } from '../../dist/remote/chat.js';
import { pagePerTurn } from '../locomo/layouts.js';

const MEMORIES = 20;
const ANSWER_MS = 300_000;

const ANSWERING =
  'Answer the question from the memories, in a short phrase. Each memory starts with the date on ' +
  'which it was said, so turn words such as "yesterday" into dates.';

const JUDGING =
  'You are given a question, its reference answer and a candidate answer. The candidate is right if ' +
  'it gives the same information, in any words, at any length and with dates in any form. Reply ' +
  'with one word: CORRECT or WRONG.';

/** Gives each question with the `given` answer and a `verdict`: correct, wrong or unclear. */
export async function judgeConversation(conversation, openSystem, { answerer, judge }) {
  const pages = pagePerTurn(conversation);
  const byPath = new Map(pages.map((page) => [page.path, page]));
  const system = await openSystem();
  try {
    await system.store(pages);
    const judged = [];
    for (const entry of conversation.questions) {
      const { question, answer } = entry;
      const found = await system.search(question, MEMORIES);
      const memories = found.map(({ path }) => dated(byPath.get(path))).join('\n');
      const given = await ask(answerer, ANSWERING, `${memories}\n\nQuestion: ${question}`);
      const sheet = `Question: ${question}\nReference: ${answer}\nCandidate: ${given}`;
      judged.push({ ...entry, given, verdict: verdictOf(await ask(judge, JUDGING, sheet)) });
    }
    return judged;
  } finally {
    await system.close();
  }
}

const dated = ({ at, body }) => `[${at.slice(0, 10)}] ${body}`;

function ask(endpoint, instructions, content) {
  const messages = [
    { role: 'system', content: instructions },
    { role: 'user', content },
  ];
  return chat({ ...endpoint, isPrivate: true }, { messages, temperature: 0 }, ANSWER_MS);
}

/** Only the first word counts, or "not correct" would pass. */
function verdictOf(reply) {
  return /^\W*(correct|wrong)\b/i.exec(reply)?.[1].toLowerCase() ?? 'unclear';
}
