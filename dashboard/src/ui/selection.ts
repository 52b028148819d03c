import { useState } from 'react';

/** The ticked rows of a list. A row that has left the list no longer counts. */
export function useSelection<Item>(items: readonly Item[], keyOf: (item: Item) => string) {
  const [keys, setKeys] = useState<ReadonlySet<string>>(new Set());
  return {
    chosen: items.filter((item) => keys.has(keyOf(item))),
    has: (item: Item) => keys.has(keyOf(item)),
    set: (all: readonly Item[]) => setKeys(new Set(all.map(keyOf))),
    toggle(item: Item) {
      const next = new Set(keys);
      if (!next.delete(keyOf(item))) {
        next.add(keyOf(item));
      }
      setKeys(next);
    },
  };
}

export type Selection<Item> = ReturnType<typeof useSelection<Item>>;
