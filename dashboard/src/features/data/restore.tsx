import { ArchiveRestore, LoaderCircle } from 'lucide-react';
import { useState } from 'react';
import { usePlace } from '../../api/place.ts';
import { useRead } from '../../api/queries.ts';
import { uploadFile } from '../../api/upload.ts';
import { useAction } from '../../ui/action.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { useCloseDialog, useOpenDialog } from '../../ui/dialogs.tsx';
import { Field } from '../../ui/fields.tsx';
import { Card } from '../../ui/layout.tsx';
import { Problem } from '../../ui/states.tsx';
import { ImportReport, type Result } from './import-report.tsx';

export function Restore() {
  const open = useOpenDialog();
  const isEmpty = useRead('GET /me', {}).data?.counts.pages === 0;
  return (
    <Card
      title="Restore"
      lead={`Moves a whole memory here from a full export, with its history, people and log. ${isEmpty ? '' : 'That needs an empty memory, so make a new one first.'}`}
      actions={
        <Button icon={ArchiveRestore} disabled={!isEmpty} onClick={() => open(<RestoreDialog />)}>
          Restore an archive
        </Button>
      }
    />
  );
}

function RestoreDialog() {
  const { handle } = usePlace();
  const close = useCloseDialog();
  const [file, setFile] = useState<File>();
  const [passphrase, setPassphrase] = useState<string>();
  const [progress, setProgress] = useState('');
  const [result, setResult] = useState<Result>();
  const isChecked = result?.imported?.report.dry_run === true;
  const isRestored = result !== undefined && !isChecked;
  const nextStep = isChecked ? 'Restore' : 'Check it';

  const send = useAction(
    async (file: File) => {
      // The check has shown the warnings.
      const options = { passphrase, dry_run: !isChecked, accept_warnings: isChecked };
      const imported = await uploadFile(handle, 'POST /restore', file, options, setProgress);
      setResult({ file, imported });
      return undefined;
    },
    { showsProblem: true },
  );

  return (
    <Dialog
      title={isRestored ? 'What was restored' : 'Restore an archive'}
      onDismiss={send.isPending ? null : close}
    >
      <div className="stack">
        {!isRestored && (
          <fieldset className="stack" disabled={send.isPending} aria-label="The archive">
            <Field
              label="Archive"
              type="file"
              data-first
              onChange={({ target }) => {
                setFile(target.files?.[0]);
                setResult(undefined);
              }}
            />
            {file?.name.endsWith('.age') && (
              <Field
                label="Its passphrase or recovery key"
                type="password"
                onChange={(event) => setPassphrase(event.target.value)}
              />
            )}
          </fieldset>
        )}
        {send.isPending ? (
          <p className="notice" role="status">
            <LoaderCircle className="spin" /> {progress || 'Starting…'}
          </p>
        ) : (
          result && <ImportReport result={result} isPreview={isChecked} />
        )}
        <Problem error={send.error} />
        <footer>
          <Button
            look="primary"
            disabled={!file}
            busy={send.isPending}
            onClick={() => (isRestored ? close() : file && send.mutate(file))}
          >
            {isRestored ? 'Done' : nextStep}
          </Button>
        </footer>
      </div>
    </Dialog>
  );
}
