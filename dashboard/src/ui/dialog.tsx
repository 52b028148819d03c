import { X } from 'lucide-react';
import { type ReactNode, type SubmitEvent, useId, useLayoutEffect, useRef } from 'react';
import { type Outcome, useAction } from './action.ts';
import { Button, IconButton } from './button.tsx';
import { useCloseDialog } from './dialogs.tsx';
import { Problem } from './states.tsx';

interface DialogProps {
  title: string;
  lead?: ReactNode;
  wide?: boolean;
  /** In place of closing. Null for a dialog that cannot be dismissed. */
  onDismiss?: (() => void) | null;
  children?: ReactNode;
}

export function Dialog({ title, lead, wide, onDismiss, children }: DialogProps) {
  const element = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const close = useCloseDialog();
  const dismiss = onDismiss === undefined ? close : onDismiss;
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>('input:not([type]), [data-first]')?.focus();
    return () => dialog?.close();
  }, []);

  return (
    <dialog
      ref={element}
      className={wide ? 'wide' : undefined}
      aria-labelledby={titleId}
      onCancel={(event) => {
        // A file input sends a `cancel` of its own.
        if (event.target === event.currentTarget) {
          event.preventDefault();
          dismiss?.();
        }
      }}
      // Browsers close a dialog at a second Escape, whatever its handler says.
      onClose={({ currentTarget: dialog }) =>
        dialog.isConnected && !dialog.open && dialog.showModal()
      }
    >
      <header>
        <div className="grow">
          <h2 id={titleId}>{title}</h2>
          {lead && <p className="muted">{lead}</p>}
        </div>
        {dismiss && <IconButton icon={X} label="Close" onClick={dismiss} />}
      </header>
      {children}
    </dialog>
  );
}

interface FormDialogProps extends DialogProps {
  submit: string;
  danger?: boolean;
  disabled?: boolean;
  onSubmit(form: FormData): Promise<Outcome>;
}

/** Closes once its change is made. If that fails, it says why and keeps what was typed. */
export function FormDialog({
  submit,
  danger,
  disabled,
  onSubmit,
  children,
  ...dialog
}: FormDialogProps) {
  const close = useCloseDialog();
  const action = useAction(onSubmit, { showsProblem: true });
  function send(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    action.mutate(new FormData(event.currentTarget), { onSuccess: close });
  }

  return (
    <Dialog {...dialog}>
      <form className="stack" onSubmit={send}>
        {children}
        <Problem error={action.error} />
        <footer>
          <Button onClick={close}>Cancel</Button>
          <Button
            type="submit"
            look={danger ? 'danger' : 'primary'}
            busy={action.isPending}
            disabled={disabled}
          >
            {submit}
          </Button>
        </footer>
      </form>
    </Dialog>
  );
}

/** A field's text, or undefined where it was left blank. */
export function textOf(form: FormData, name: string): string | undefined {
  return String(form.get(name) ?? '').trim() || undefined;
}
