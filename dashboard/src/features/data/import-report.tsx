import type { Imported } from '../../api/upload.ts';
import { Notice, Problem } from '../../ui/states.tsx';
import { asSentence, number } from '../../words/text.ts';

export interface Result {
  file: File;
  imported?: Imported;
  error?: Error;
}

type Counted = keyof Imported['report']['counts'];

const OUTCOMES: Record<Counted, string> = {
  created: 'New pages',
  revised: 'Changes to review',
  renamed: 'Kept beside yours',
  replaced: 'Replacing yours',
  skipped_duplicate: 'Here already',
  skipped_conflict: 'Left out, to keep yours',
  skipped_review_state: 'Left out, as never approved',
  skipped_expired: 'Left out, as expired',
  skipped_erased: 'Left out, as erased before',
  invalid: 'Could not be read',
  extensions_kept: 'Extensions kept',
  extensions_not_imported: 'Extensions left out',
};

const MAX_REMARKS = 100;

export function ImportReport({
  result: { file, imported, error },
  isPreview,
}: {
  result: Result;
  isPreview: boolean;
}) {
  const { report, warnings = [], notes = [] } = imported ?? {};
  const counts = Object.entries(report?.counts ?? {}).filter(([, value]) => value > 0);
  const remarks = report?.items?.filter(({ message }) => message) ?? [];
  const problem = error ?? (report?.rejected_reason ? new Error(report.rejected_reason) : null);

  return (
    <section className="inset stack" aria-label={file.name}>
      <div>
        <bdi className="row-title">{file.name}</bdi>
        {isPreview && !problem && <small>A preview. Nothing is added yet.</small>}
      </div>
      <Problem error={problem} />
      {counts.length > 0 && (
        <dl className="counts">
          {counts.map(([outcome, value]) => (
            <div key={outcome}>
              <dt>{OUTCOMES[outcome as Counted]}</dt>
              <dd>{number(value)}</dd>
            </div>
          ))}
        </dl>
      )}
      {isPreview &&
        warnings.map((warning) => (
          <Notice key={warning} tone="warn">
            {warning}
          </Notice>
        ))}
      {notes.map((note) => (
        <small key={note}>{note}</small>
      ))}
      {remarks.length > 0 && (
        <details>
          <summary>Remarks on single items ({number(remarks.length)})</summary>
          {remarks.slice(0, MAX_REMARKS).map(({ source, message = '' }) => (
            <small key={source + message}>
              <bdi className="strong">{source}</bdi>: {asSentence(message)}
            </small>
          ))}
        </details>
      )}
    </section>
  );
}
