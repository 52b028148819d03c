import { Lock, LockOpen } from 'lucide-react';
import { useApi, usePlace } from '../../api/place.ts';
import { useAction } from '../../ui/action.ts';
import { Button } from '../../ui/button.tsx';
import { FormDialog } from '../../ui/dialog.tsx';
import { useOpenDialog } from '../../ui/dialogs.tsx';
import { Card } from '../../ui/layout.tsx';

export function Lockout({ isLocked }: { isLocked: boolean }) {
  const api = useApi();
  const { needs_unlock } = usePlace();
  const open = useOpenDialog();
  const lift = useAction(async () => {
    await api('POST /keys/unlock', {});
    return 'Assistants can use this memory again.';
  });
  async function lock() {
    await api('POST /keys/lock', {});
    // So that this tab, too, forgets what it has read.
    location.reload();
    return new Promise<never>(() => {});
  }

  if (isLocked) {
    return (
      <Card
        title="Assistants are locked out"
        lead={`They stay connected, but can read and save nothing.${needs_unlock ? ' To let them in, first unlock in this browser.' : ''}`}
        actions={
          <Button
            icon={LockOpen}
            disabled={needs_unlock}
            busy={lift.isPending}
            onClick={() => lift.mutate()}
          >
            Let them back in
          </Button>
        }
      />
    );
  }
  const confirmation = (
    <FormDialog
      title="Lock this memory?"
      lead="You need your passphrase, recovery key or passkey to open it again."
      submit="Lock"
      onSubmit={lock}
    />
  );
  return (
    <Card
      title="Lock"
      lead="Shuts out every assistant and every browser at once, until you lift it."
      actions={
        <Button icon={Lock} onClick={() => open(confirmation)}>
          Lock now
        </Button>
      }
    />
  );
}
