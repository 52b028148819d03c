import { useEffect, useRef } from 'react';
import type { Page } from '../../api/types.ts';
import { Changes } from '../../shared/pages/changes.tsx';
import { Notice } from '../../ui/states.tsx';

export function Conflict({ theirs, mine }: { theirs: Page; mine: Page }) {
  const element = useRef<HTMLDivElement>(null);
  // Takes the focus from the button, so that a second Enter replaces nothing unseen.
  useEffect(() => element.current?.focus(), []);
  return (
    <div ref={element} className="stack" role="alert" tabIndex={-1}>
      <Notice tone="warn" title="This page was changed while you were editing">
        Nothing is saved yet. Below is what your text would remove from theirs, and add. You can go
        on editing first; if you replace theirs, it stays in the history.
      </Notice>
      <Changes before={theirs} after={mine} />
    </div>
  );
}
