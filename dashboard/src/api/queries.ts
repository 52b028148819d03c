import {
  keepPreviousData,
  MutationCache,
  QueryCache,
  QueryClient,
  useInfiniteQuery,
  useQuery,
} from '@tanstack/react-query';
import { hasCode, request } from './client.ts';
import { useApi, usePlace } from './place.ts';
import type { Address, Input, Output, Session } from './types.ts';

const SESSION = ['session'];

function noticeLostAccess(error: unknown): void {
  if (hasCode(error, 'unauthorized') || hasCode(error, 'locked')) {
    queryClient.invalidateQueries({ queryKey: SESSION }, { cancelRefetch: false });
  }
}

export const queryClient = new QueryClient({
  // A Holdall on this computer answers with no network, so no request waits to be "online".
  defaultOptions: {
    queries: { retry: false, staleTime: 5000, networkMode: 'always' },
    mutations: { networkMode: 'always' },
  },
  queryCache: new QueryCache({
    onError: (error, { queryKey }) => queryKey[0] !== SESSION[0] && noticeLostAccess(error),
  }),
  mutationCache: new MutationCache({ onError: noticeLostAccess }),
});

export function useSession() {
  return useQuery({
    queryKey: SESSION,
    queryFn: () => request<Session>('GET', '/app/session.json'),
  });
}

interface ReadOptions {
  enabled?: boolean;
  refetchInterval?: number | false;
}

export function useRead<At extends Address>(address: At, input: Input<At>, options?: ReadOptions) {
  const api = useApi();
  return useQuery<Output<At>>({
    queryKey: [usePlace().handle, address, input],
    queryFn: () => api(address, input),
    ...options,
  });
}

/** A list that continues at `next_cursor`. While `key` changes, the old list stays in view. */
export function usePaged<Batch extends { next_cursor?: string }>(
  key: readonly unknown[],
  read: (cursor: string | undefined) => Promise<Batch>,
) {
  return useInfiniteQuery({
    queryKey: [usePlace().handle, 'paged', ...key],
    queryFn: ({ pageParam }) => read(pageParam),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (last) => last.next_cursor,
    placeholderData: keepPreviousData,
  });
}

/** Each answer of a route that works a batch a call. */
export async function* batchesOf<Batch extends { next_cursor?: string }>(
  read: (cursor: string | undefined) => Promise<Batch>,
): AsyncGenerator<Batch> {
  let cursor: string | undefined;
  do {
    const batch = await read(cursor);
    yield batch;
    cursor = batch.next_cursor;
  } while (cursor !== undefined);
}
