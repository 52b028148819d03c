import type { Call } from '../access/operation.ts';
import type { SearchService } from '../search/search-service.ts';
import type { ContextRecords } from '../store/context/context-records.ts';

export interface MemoryServices {
  search: SearchService;
}

/** Commits a change to pages, then lets the index get ahead of the next search. */
export function commitPages<T>(
  call: Call,
  { search }: MemoryServices,
  work: (records: ContextRecords) => Promise<T>,
): Promise<T> {
  return search.commit(call, work);
}
