import { LoaderCircle } from 'lucide-react';
import { useState } from 'react';
import { usePlace } from '../../api/place.ts';
import { type ImportOptions, uploadFile } from '../../api/upload.ts';
import { MAIN_BUCKET, useNames, writableBuckets } from '../../shared/names.ts';
import { useAction } from '../../ui/action.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { useCloseDialog } from '../../ui/dialogs.tsx';
import { Choice, Field, SelectField } from '../../ui/fields.tsx';
import { count, fileSize } from '../../words/text.ts';
import { ImportReport, type Result } from './import-report.tsx';

const CONFLICTS = [
  ['skip', 'Keep mine'],
  ['rename', 'Keep both'],
  ['replace', 'Replace mine'],
] as const;

export function ImportDialog({ files }: { files: File[] }) {
  const { handle, features, is_controller } = usePlace();
  const buckets = writableBuckets(useNames());
  const close = useCloseDialog();
  const mayApprove = is_controller && features.includes('review');
  const [options, setOptions] = useState<ImportOptions>({
    partition: (buckets.find(([name]) => name === MAIN_BUCKET) ?? buckets[0])?.[0],
    on_conflict: 'skip',
    approve_all: mayApprove,
  });
  const [done, setDone] = useState<{ isPreview: boolean; results: Result[] }>();
  const [progress, setProgress] = useState('');

  const run = useAction(async (isPreview: boolean) => {
    const results: Result[] = [];
    for (const file of files) {
      const report = (text: string) =>
        setProgress(files.length > 1 ? `${file.name}: ${text}` : text);
      // The preview has shown the warnings.
      const sending = uploadFile(
        handle,
        'POST /imports',
        file,
        {
          ...options,
          modified: new Date(file.lastModified).toISOString(),
          dry_run: isPreview,
          accept_warnings: !isPreview,
        },
        report,
      );
      results.push(
        await sending.then(
          (imported) => ({ file, imported }),
          (error) => ({ file, error }),
        ),
      );
    }
    setDone({ isPreview, results });
    return undefined;
  });
  function set(change: ImportOptions) {
    setOptions({ ...options, ...change });
    setDone(undefined);
  }

  const isFinished = done?.isPreview === false;
  const isReady = done?.results.some(
    ({ imported }) => imported && imported.report.status !== 'rejected',
  );
  const size = fileSize(files.reduce((sum, file) => sum + file.size, 0));
  return (
    <Dialog
      title={isFinished ? 'What was imported' : `Import ${count(files.length, 'file')}`}
      lead={isFinished ? undefined : size}
      onDismiss={run.isPending ? null : close}
    >
      <div className="stack">
        {!isFinished && (
          <fieldset className="stack" disabled={run.isPending} aria-label="Options">
            <div className="pair">
              <SelectField
                label="Into the bucket"
                options={buckets}
                value={options.partition}
                onChange={(event) => set({ partition: event.target.value })}
              />
              <SelectField
                label="If a page exists already"
                options={CONFLICTS}
                value={options.on_conflict}
                onChange={(event) =>
                  set({ on_conflict: event.target.value as ImportOptions['on_conflict'] })
                }
              />
            </div>
            {files.some(({ name }) => name.endsWith('.age')) && (
              <Field
                label="The file’s passphrase"
                type="password"
                onChange={(event) => set({ passphrase: event.target.value })}
              />
            )}
            {mayApprove && (
              <Choice
                label="Let me review each page first"
                checked={!options.approve_all}
                onChange={(event) => set({ approve_all: !event.target.checked })}
              />
            )}
          </fieldset>
        )}
        {run.isPending ? (
          <p className="notice" role="status">
            <LoaderCircle className="spin" /> {progress || 'Starting…'}
          </p>
        ) : (
          done?.results.map((result) => (
            <ImportReport key={result.file.name} result={result} isPreview={done.isPreview} />
          ))
        )}
        <footer>
          {isFinished ? (
            <Button look="primary" onClick={close}>
              Done
            </Button>
          ) : (
            <Button
              look="primary"
              data-first
              busy={run.isPending}
              onClick={() => run.mutate(!isReady)}
            >
              {isReady ? 'Import' : 'Preview'}
            </Button>
          )}
        </footer>
      </div>
    </Dialog>
  );
}
