import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { useApi, usePlace } from '../../api/place.ts';
import { queryClient, useRead } from '../../api/queries.ts';
import type { Output } from '../../api/types.ts';
import { refresh } from '../../ui/action.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { useCloseDialog } from '../../ui/dialogs.tsx';
import { Field, SelectField } from '../../ui/fields.tsx';
import { saveFile } from '../../ui/save-file.ts';
import { Notice, Problem } from '../../ui/states.tsx';
import { Counts, ReceiptDialog } from './receipt.tsx';

const WORDING = {
  subject: [
    'Erase a name or phrase',
    'Every page that holds it goes, with its history and the pages made from it.',
  ],
  pages: [
    'Erase what you chose',
    'Its history goes too, and the pages made from it. There is no way back.',
  ],
  principal: ['Erase a former member', 'Their name is taken out of this memory.'],
  context: [
    'Erase this whole memory',
    'Every page, assistant and member goes, and its keys are destroyed.',
  ],
} as const;

interface EraseProps {
  what: keyof typeof WORDING;
  /** For `pages`. */
  paths?: string[];
  onErased?(): void;
}

export function EraseDialog({ what, paths, onErased }: EraseProps) {
  const api = useApi();
  const { handle } = usePlace();
  const close = useCloseDialog();
  const [value, setValue] = useState('');
  const members = useRead('GET /principals', { include_removed: true }).data?.members ?? [];
  const former = members
    .filter(({ status }) => status === 'removed')
    .map(({ id, display_name }) => [id, display_name ?? id] as const);

  const erase = useMutation({
    async mutationFn(dry_run: boolean): Promise<Output<'POST /erasures'>> {
      if (what === 'pages') {
        return api('POST /erasures', { paths, dry_run });
      }
      if (what !== 'context') {
        return api('POST /erasures', { [what]: value, dry_run });
      }
      const answer = await api('POST /erasures/context', { handle: value, dry_run });
      if (answer.receipt) {
        // Nothing is left to keep it in, and this page may be gone in a moment.
        saveFile(
          'holdall-erasure-receipt.json',
          'application/json',
          JSON.stringify(answer.receipt, null, 2),
        );
      }
      return answer;
    },
    onSuccess: ({ receipt }) => receipt && onErased?.(),
  });
  const { would_erase, receipt, notes = [], pages: named = [] } = erase.data ?? {};
  if (receipt) {
    const leave = () => {
      close();
      // Or a screen that is opened again would show the erased text until its answer came.
      queryClient.removeQueries({ type: 'inactive' });
      refresh();
    };
    return (
      <ReceiptDialog
        receipt={receipt}
        notes={notes}
        onDismiss={what === 'context' ? () => location.assign('/') : leave}
      />
    );
  }

  // What is erased is always what was previewed.
  function change(event: { target: { value: string } }) {
    setValue(event.target.value);
    erase.reset();
  }
  const [title, lead] = WORDING[what];
  const input = { required: true, value, onChange: change, disabled: erase.isPending };
  const isAnything = Object.values(would_erase ?? {}).some(Boolean);
  return (
    <Dialog title={title} lead={lead} onDismiss={erase.isPending ? null : close}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          erase.mutate(true);
        }}
      >
        {what === 'subject' && (
          <Field
            label="Name or phrase"
            maxLength={500}
            hint="Whole words, in any letter case."
            {...input}
          />
        )}
        {what === 'principal' && (
          <SelectField label="Former member" options={[['', 'Choose…'], ...former]} {...input} />
        )}
        {what === 'context' && <Field label={`Type “${handle}” to go on`} {...input} />}
        {would_erase &&
          (isAnything ? (
            <div className="inset stack">
              <b>This would be erased</b>
              <Counts counts={would_erase} />
              {named.length > 0 && <b>Among the pages</b>}
              {named.length > 0 && (
                <ul>
                  {named.map(({ path, title }) => (
                    <li key={path} dir="auto">
                      {title}
                    </li>
                  ))}
                </ul>
              )}
            </div>
          ) : (
            <Notice>Nothing matches.</Notice>
          ))}
        {notes.map((note) => (
          <small key={note}>{note}</small>
        ))}
        <Problem error={erase.error} />
        <footer>
          <Button type="submit" look={isAnything ? undefined : 'primary'} busy={erase.isPending}>
            See what would go
          </Button>
          {isAnything && (
            <Button look="danger" onClick={() => erase.mutate(false)}>
              Erase for good
            </Button>
          )}
        </footer>
      </form>
    </Dialog>
  );
}
