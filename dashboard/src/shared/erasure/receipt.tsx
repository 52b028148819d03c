import { Download } from 'lucide-react';
import type { Output } from '../../api/types.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Badge } from '../../ui/layout.tsx';
import { saveFile } from '../../ui/save-file.ts';
import { number, spelledOut } from '../../words/text.ts';
import { day, moment } from '../../words/time.ts';

type Receipt = Output<'GET /erasures'>['receipts'][number];

export const ERASED: Record<Receipt['kind'], string> = {
  subject: 'A name or phrase',
  pages: 'Chosen pages',
  principal: 'A former member',
  context: 'The whole memory',
};

const STATUSES = {
  complete: ['good', 'Nothing is left'],
  pending_propagation: ['warn', 'A copy outlives it for a while'],
  residue_found: ['bad', 'Something is left'],
} as const;

export function ReceiptStatus({ receipt }: { receipt: Receipt }) {
  const [tone, text] = STATUSES[receipt.status];
  return <Badge tone={tone}>{text}</Badge>;
}

export function Counts({ counts }: { counts: Record<string, number> }) {
  return (
    <dl className="counts">
      {Object.entries(counts)
        .filter(([, value]) => value > 0)
        .map(([store, value]) => (
          <div key={store}>
            <dt>{spelledOut(store)}</dt>
            <dd>{number(value)}</dd>
          </div>
        ))}
    </dl>
  );
}

export function ReceiptDialog({
  receipt,
  notes = [],
  onDismiss,
}: {
  receipt: Receipt;
  notes?: string[];
  onDismiss?: () => void;
}) {
  const save = () =>
    saveFile(`holdall-${receipt.id}.json`, 'application/json', JSON.stringify(receipt, null, 2));
  const unfinished = receipt.propagation?.filter(({ status }) => status !== 'ok') ?? [];
  return (
    <Dialog
      title="Receipt of erasure"
      lead={`${ERASED[receipt.kind]}, ${moment(receipt.requested_at)}`}
      onDismiss={onDismiss}
    >
      <div className="stack">
        <div>
          <ReceiptStatus receipt={receipt} />
        </div>
        <div className="inset stack">
          <b>Erased</b>
          <Counts counts={receipt.counts} />
        </div>
        {receipt.status === 'residue_found' && (
          <div className="inset stack">
            <b>Still there</b>
            <Counts counts={receipt.residue} />
          </div>
        )}
        {unfinished.map(({ store, detail, due_by }) => (
          <small key={store}>
            {spelledOut(store)}: {detail} {due_by && `Gone by ${day(due_by)}.`}
          </small>
        ))}
        {notes.map((note) => (
          <small key={note}>{note}</small>
        ))}
        <footer>
          <Button icon={Download} onClick={save}>
            Save the receipt
          </Button>
        </footer>
      </div>
    </Dialog>
  );
}
