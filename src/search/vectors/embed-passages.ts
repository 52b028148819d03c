import type { StoredVector } from '../../store/context/index-vectors.ts';
import type { Page } from '../../store/context/page-sealing.ts';
import type { Embedder } from '../embedder/embedder.ts';
import { hashText, textToEmbed } from '../text/passages.ts';
import { spokenSentencesOf } from '../text/turns.ts';
import type { WaitingPassage } from './backlog.ts';
import { quantize } from './vector-table.ts';

/** Leaves out passages that `pages` do not hold as they were indexed. */
export async function embedPassages(
  embedder: Embedder,
  waiting: readonly WaitingPassage[],
  pages: readonly Page[],
): Promise<StoredVector[]> {
  const passages = waiting.flatMap(({ pageKey, hash, start, end }) => {
    const page = pages.find(({ key }) => key === pageKey);
    const text = page?.body.slice(start, end) ?? '';
    const whole = page && textToEmbed(page.frontmatter.title, text);
    // A turn often touches several subjects, which one vector would blur.
    const texts = whole && hashText(whole) === hash && [whole, ...spokenSentencesOf(text)];
    return texts ? { pageKey, hash, texts } : [];
  });
  const embedded = await embedder.embedPassages(passages.flatMap(({ texts }) => texts));
  return passages.map(({ pageKey, hash, texts }) => ({
    pageKey,
    hash,
    ...quantize(...embedded.splice(0, texts.length)),
  }));
}
