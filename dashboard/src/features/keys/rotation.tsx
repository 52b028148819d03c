import { RefreshCw } from 'lucide-react';
import { useState } from 'react';
import { useApi } from '../../api/place.ts';
import { useAction } from '../../ui/action.ts';
import { Button } from '../../ui/button.tsx';
import { Card } from '../../ui/layout.tsx';
import { Notice } from '../../ui/states.tsx';
import { count } from '../../words/text.ts';

export function Rotation({ isUnfinished }: { isUnfinished: boolean }) {
  const api = useApi();
  const [warnings, setWarnings] = useState<string[]>([]);
  const rotate = useAction(async () => {
    if (!isUnfinished) {
      await api('POST /keys/rotate', {});
    }
    const { damaged, notes } = await api('POST /keys/rotate/finish', {});
    const damage = `${count(damaged, 'record')} could not be opened, before or now.`;
    setWarnings(damaged > 0 ? [damage, ...notes] : notes);
    return 'The new keys are in place, and the old ones destroyed.';
  });

  return (
    <Card
      title={isUnfinished ? 'A change of keys is not finished' : 'Change the keys'}
      lead={
        isUnfinished
          ? 'The old keys still open some of this memory. Finishing goes on where it stopped.'
          : 'Encrypts everything anew, for when a secret may have leaked. Assistants stay connected. Keep this tab open meanwhile.'
      }
      actions={
        <Button
          icon={RefreshCw}
          look={isUnfinished ? 'primary' : undefined}
          busy={rotate.isPending}
          onClick={() => rotate.mutate()}
        >
          {isUnfinished ? 'Finish it' : 'Change keys'}
        </Button>
      }
    >
      {warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
    </Card>
  );
}
