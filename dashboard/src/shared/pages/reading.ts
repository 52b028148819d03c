import { useQuery } from '@tanstack/react-query';
import type { Api } from '../../api/client.ts';
import { useApi, usePlace } from '../../api/place.ts';
import type { Input, Page } from '../../api/types.ts';

export interface PageAddress {
  id?: string;
  path?: string;
}

/** By id where there is one: a path is content, and URLs end up in logs and histories. */
export function addressOf({ id, path }: PageAddress): PageAddress {
  return id ? { id } : { path };
}

export function hrefOf(page: PageAddress): string {
  return `/memory?${new URLSearchParams({ ...addressOf(page) })}`;
}

export type PageRequest = Omit<Input<'GET /page'>, 'offset'> & { grant?: string };

/** All of a page, however many parts it comes in. With `grant`, as that grant would get it. */
export async function readWhole(api: Api, { grant, ...request }: PageRequest): Promise<Page> {
  const read = (offset: number) =>
    grant
      ? api('GET /grants/{grant}/page', { ...request, grant, offset })
      : api('GET /page', { ...request, offset });
  const first = await read(0);
  let { body, next_offset } = first;
  while (next_offset !== undefined) {
    const part = await read(next_offset);
    body += part.body;
    next_offset = part.next_offset;
  }
  return { ...first, body };
}

export function usePage(request: PageRequest, enabled = true) {
  const api = useApi();
  return useQuery({
    queryKey: [usePlace().handle, 'page', request],
    queryFn: () => readWhole(api, request),
    enabled,
  });
}
