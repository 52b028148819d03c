import type { Tokenizer } from '@huggingface/tokenizers';

/**
 * Cuts a text into the fewest windows of at most `limit` tokens, each between the model's own
 * markers. They are of even size, so that none is a scrap with no context.
 */
export function tokenWindows(tokenizer: Tokenizer, text: string, limit: number): number[][] {
  const { opening, closing } = markers(tokenizer);
  const ids = bareIds(tokenizer, text);
  // A byte-pair tokenizer remembers the words that it has seen.
  (tokenizer.model as { clear_cache?(): void } | null)?.clear_cache?.();
  const count = Math.max(1, Math.ceil(ids.length / (limit - opening.length - closing.length)));
  const edge = (index: number) => Math.floor((index * ids.length) / count);
  return Array.from({ length: count }, (_, index) => [
    ...opening,
    ...ids.slice(edge(index), edge(index + 1)),
    ...closing,
  ]);
}

function bareIds(tokenizer: Tokenizer, text: string): number[] {
  return tokenizer.encode(text, { add_special_tokens: false }).ids;
}

/** What the tokenizer puts around a text, such as [CLS] and [SEP]. */
function markers(tokenizer: Tokenizer) {
  const bare = bareIds(tokenizer, 'a');
  const marked: number[] = tokenizer.encode('a').ids;
  const start = marked.indexOf(bare[0] ?? -1);
  return { opening: marked.slice(0, start), closing: marked.slice(start + bare.length) };
}
