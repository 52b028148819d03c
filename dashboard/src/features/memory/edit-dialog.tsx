import { type KeyboardEvent, lazy, Suspense, useEffect, useState } from 'react';
import { useLocation } from 'wouter';
import { hasCode } from '../../api/client.ts';
import { useApi } from '../../api/place.ts';
import type { Page } from '../../api/types.ts';
import { MAIN_BUCKET, useNames, writableBuckets } from '../../shared/names.ts';
import { SENT_FOR_REVIEW } from '../../shared/pages/editing.ts';
import { addressOf, hrefOf, readWhole } from '../../shared/pages/reading.ts';
import { useAction } from '../../ui/action.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog, FormDialog } from '../../ui/dialog.tsx';
import { useCloseDialog, useOpenDialog } from '../../ui/dialogs.tsx';
import { Field, SelectField } from '../../ui/fields.tsx';
import { Loading, Problem } from '../../ui/states.tsx';
import { Conflict } from './conflict.tsx';
import { applied, createPage, type Draft, draftOf, replacePage } from './draft.ts';

const Editor = lazy(() => import('./editor.tsx'));

function useWarningOnLeave(hasChanges: boolean): void {
  useEffect(() => {
    const warn = (event: Event) => hasChanges && event.preventDefault();
    addEventListener('beforeunload', warn);
    return () => removeEventListener('beforeunload', warn);
  }, [hasChanges]);
}

/** Ctrl+S or Ctrl+Enter, with ⌘ on a Mac. The editor and the browser have uses of their own for them. */
function submitOnShortcut(event: KeyboardEvent<HTMLFormElement>): void {
  if ((event.ctrlKey || event.metaKey) && !event.altKey && ['s', 'Enter'].includes(event.key)) {
    event.preventDefault();
    event.stopPropagation();
    event.currentTarget.querySelector<HTMLElement>('[type=submit]')?.click();
  }
}

/** Without `page`, it makes a new one. */
export function EditDialog({ page, bucket: wanted }: { page?: Page; bucket?: string }) {
  const api = useApi();
  const buckets = writableBuckets(useNames());
  const [open, close] = [useOpenDialog(), useCloseDialog()];
  const [, navigate] = useLocation();
  const [draft, setDraft] = useState(draftOf(page));
  const [bucket, setBucket] = useState(
    (buckets.find(([name]) => name === (wanted ?? MAIN_BUCKET)) ?? buckets[0])?.[0],
  );
  const [newer, setNewer] = useState<Page>();
  const set = (change: Partial<Draft>) => setDraft((current) => ({ ...current, ...change }));
  const hasChanges = JSON.stringify(draft) !== JSON.stringify(draftOf(page));
  useWarningOnLeave(hasChanges);

  const save = useAction(
    async (base: Page | undefined) => {
      try {
        const receipt = await (base
          ? replacePage(api, draft, base)
          : createPage(api, draft, bucket === MAIN_BUCKET ? undefined : bucket));
        close();
        if (receipt.change === 'proposed') {
          return SENT_FOR_REVIEW;
        }
        navigate(hrefOf(receipt));
        return receipt.sensitivity === 'sensitive' && !base
          ? 'Saved as sensitive, since it seems to hold a secret.'
          : 'Saved.';
      } catch (error) {
        if (!base || !hasCode(error, 'conflict')) {
          throw error;
        }
        const stored = await readWhole(
          api,
          addressOf({ id: base.frontmatter.id, path: base.path }),
        );
        // Nobody else has written, so the refusal has another cause, which must be shown.
        if (stored.frontmatter.updated === base.frontmatter.updated) {
          throw error;
        }
        setNewer(stored);
        return undefined;
      }
    },
    { showsProblem: true },
  );

  const discard = async () => void close();
  const dismiss = () =>
    hasChanges
      ? open(
          <FormDialog title="Discard your changes?" submit="Discard" danger onSubmit={discard} />,
        )
      : close();

  return (
    <Dialog title={page ? 'Edit page' : 'New page'} wide onDismiss={dismiss}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          save.mutate(newer ?? page);
        }}
        onKeyDownCapture={submitOnShortcut}
      >
        <Field
          label="Title"
          required
          maxLength={200}
          value={draft.title}
          onChange={(event) => set({ title: event.target.value })}
        />
        <Suspense fallback={<Loading />}>
          <Editor initial={page?.body ?? ''} onChange={(body) => set({ body })} />
        </Suspense>
        <div className="pair">
          <Field
            label="Tags"
            placeholder="travel, family"
            value={draft.tags}
            onChange={(event) => set({ tags: event.target.value })}
          />
          {!page && buckets.length > 1 && (
            <SelectField
              label="Bucket"
              options={buckets}
              value={bucket}
              onChange={(event) => setBucket(event.target.value)}
            />
          )}
        </div>
        {newer && <Conflict theirs={newer} mine={applied(draft, newer)} />}
        <Problem error={save.error} />
        <footer>
          <Button onClick={newer ? close : dismiss}>{newer ? 'Keep theirs' : 'Cancel'}</Button>
          <Button type="submit" look="primary" busy={save.isPending}>
            {newer ? 'Replace with mine' : 'Save'}
          </Button>
        </footer>
      </form>
    </Dialog>
  );
}
