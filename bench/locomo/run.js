import { MEASURES } from './measures.js';

/** Gives each of the conversation's questions with its `scores`, one for each measure. */
export async function runConversation(conversation, openSystem, measures = MEASURES) {
  const scored = conversation.questions.map((question) => ({ ...question, scores: {} }));
  for (const [layout, group] of groupByLayout(measures)) {
    const pages = layout(conversation);
    const byPath = new Map(pages.map((page) => [page.path, page]));
    const system = await openSystem();
    try {
      await system.store(pages);
      for (const { question, evidence, scores } of scored) {
        const found = await system.search(question);
        const results = found.map(({ path, passages }) => ({ page: byPath.get(path), passages }));
        for (const { name, score } of group) {
          scores[name] = score({ evidence, results, pages });
        }
      }
    } finally {
      await system.close();
    }
  }
  return scored;
}

function groupByLayout(measures) {
  return new Map(
    measures.map(({ layout }) => [layout, measures.filter((other) => other.layout === layout)]),
  );
}
