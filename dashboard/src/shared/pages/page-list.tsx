import { useVirtualizer } from '@tanstack/react-virtual';
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from 'react';
import type { Found } from './finding.ts';
import type { Listed } from './page-line.tsx';

const ROW_HEIGHT = 62;
const READ_AHEAD = 30;

function moveFocus(event: KeyboardEvent<HTMLElement>) {
  const row = (event.target as HTMLElement).closest('li');
  const next = { ArrowDown: row?.nextElementSibling, ArrowUp: row?.previousElementSibling }[
    event.key
  ];
  if (next) {
    event.preventDefault();
    next.querySelector<HTMLElement>('a, button, input')?.focus();
  }
}

/** Draws only the rows in view, and reads on as the end comes near. */
export function PageList({ found, row }: { found: Found; row(page: Listed): ReactNode }) {
  const { pages, query, key } = found;
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: pages.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 10,
    useFlushSync: false,
  });
  const items = virtualizer.getVirtualItems();

  const { hasNextPage, isFetching, isError, fetchNextPage } = query;
  const isNearEnd = (items.at(-1)?.index ?? 0) > pages.length - READ_AHEAD;
  useEffect(() => {
    if (isNearEnd && hasNextPage && !isFetching && !isError) {
      fetchNextPage();
    }
  }, [isNearEnd, hasNextPage, isFetching, isError, fetchNextPage]);

  useEffect(() => {
    if (key) {
      scroller.current?.scrollTo(0, 0);
    }
  }, [key]);

  return (
    <div ref={scroller} className="page-list" aria-busy={query.isPlaceholderData}>
      <ul aria-label="Pages" style={{ height: virtualizer.getTotalSize() }} onKeyDown={moveFocus}>
        {items.map(({ index, start }) => (
          <li
            key={index}
            ref={virtualizer.measureElement}
            data-index={index}
            style={{ transform: `translateY(${start}px)` }}
          >
            {row(pages[index] as Listed)}
          </li>
        ))}
      </ul>
    </div>
  );
}
