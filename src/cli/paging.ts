const LARGEST_BATCH = 100;

export interface Batch<Item> {
  items: Item[];
  cursor: string | undefined;
}

/** Follows a listing's cursors until it ends or has given `limit` items. */
export async function collect<Item>(
  limit: number,
  fetch: (position: { limit: number; cursor?: string }) => Promise<Batch<Item>>,
): Promise<{ items: Item[]; hasMore: boolean }> {
  const items: Item[] = [];
  let cursor: string | undefined;
  do {
    const batch = await fetch({ limit: Math.min(LARGEST_BATCH, limit - items.length), cursor });
    items.push(...batch.items);
    cursor = batch.cursor;
  } while (cursor && items.length < limit);
  return { items, hasMore: cursor !== undefined };
}
