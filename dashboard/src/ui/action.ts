import { useMutation } from '@tanstack/react-query';
import { queryClient } from '../api/queries.ts';
import { asSentence } from '../words/text.ts';
import { toast } from './toasts.tsx';

/** What to tell the person once a change is made, and how to take it back. */
export type Outcome = string | { text: string; undo: () => Promise<unknown> } | undefined;

/** Anything on screen may be affected by a change, so all of it is read again. */
export function refresh(): Promise<void> {
  return queryClient.invalidateQueries();
}

function complain(error: Error): void {
  toast({ text: asSentence(error.message), isProblem: true });
}

function announce(outcome: Outcome): void {
  if (typeof outcome === 'string') {
    toast({ text: outcome });
  } else if (outcome) {
    const undo = () => {
      toast(undefined);
      outcome
        .undo()
        .then(() => announce('Undone.'), complain)
        .finally(refresh);
    };
    toast({ text: outcome.text, undo });
  }
}

/** Runs a change. With `showsProblem`, the caller shows `error` itself. */
export function useAction<Value = void>(
  change: (value: Value) => Promise<Outcome>,
  { showsProblem = false } = {},
) {
  return useMutation({
    mutationFn: change,
    onSuccess: announce,
    onError: showsProblem ? undefined : complain,
    onSettled: () => void refresh(),
  });
}
