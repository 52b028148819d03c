import { useEffect, useMemo, useState } from 'react';
import { useApi } from '../../api/place.ts';
import { usePaged } from '../../api/queries.ts';
import type { Input } from '../../api/types.ts';
import type { Listed } from './page-line.tsx';

export type Filters = Pick<
  Input<'GET /pages'>,
  'partition' | 'type' | 'tags' | 'client' | 'include_archived'
>;

interface Batch {
  pages: Listed[];
  /** A search gives none. */
  total?: number;
  next_cursor?: string;
}

const TYPING_PAUSE_MS = 150;

function useSettled(text: string): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(setSettled, TYPING_PAUSE_MS, text);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}

/** The matches for `typed`, or without it the newest pages. With `grant`, as that grant gets them. */
export function useFound(typed: string, filters: Filters, grant?: string) {
  const api = useApi();
  const text = useSettled(typed.trim());
  const key = JSON.stringify([text, filters, grant]);

  const query = usePaged(['found', key], async (cursor): Promise<Batch> => {
    if (!text) {
      const input = { ...filters, order: 'recent', limit: 100, cursor } as const;
      return grant
        ? api('GET /grants/{grant}/pages', { ...input, grant })
        : api('GET /pages', input);
    }
    const { partition, ...rest } = filters;
    const partitions = partition ? [partition] : undefined;
    // A person looks among outdated pages too. An assistant by default does not.
    const input = { ...rest, partitions, query: text, limit: 50, include_stale: !grant, cursor };
    const found = await (grant
      ? api('POST /grants/{grant}/search', { ...input, grant })
      : api('POST /search', { ...input, half_typed: true }));
    return { pages: found.results, next_cursor: found.next_cursor };
  });

  const batches = query.data?.pages;
  const pages = useMemo(() => batches?.flatMap((batch) => batch.pages) ?? [], [batches]);
  return { query, key, text, pages, total: batches?.[0]?.total };
}

export type Found = ReturnType<typeof useFound>;
