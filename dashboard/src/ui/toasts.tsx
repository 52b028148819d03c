import { CircleAlert, CircleCheck, X } from 'lucide-react';
import { useEffect, useSyncExternalStore } from 'react';
import { Button, IconButton } from './button.tsx';

export interface Toast {
  text: string;
  isProblem?: boolean;
  undo?: () => void;
}

const SHOWN_MS = 8000;

let current: Toast | undefined;
const listeners = new Set<() => void>();

export function toast(next: Toast | undefined): void {
  current = next;
  for (const listener of listeners) {
    listener();
  }
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Shows the latest toast. One that reports a problem stays until it is dismissed. */
export function Toasts() {
  const shown = useSyncExternalStore(subscribe, () => current);
  useEffect(() => {
    const timer = shown && !shown.isProblem ? setTimeout(toast, SHOWN_MS, undefined) : undefined;
    return () => clearTimeout(timer);
  }, [shown]);

  return (
    <div className="toasts" role="status">
      {shown && (
        <div className="toast">
          {shown.isProblem ? <CircleAlert className="bad" /> : <CircleCheck className="good" />}
          <span className="grow">{shown.text}</span>
          {shown.undo && <Button onClick={shown.undo}>Undo</Button>}
          <IconButton icon={X} label="Dismiss" onClick={() => toast(undefined)} />
        </div>
      )}
    </div>
  );
}
