import { Check, Copy } from 'lucide-react';
import { useRef, useState } from 'react';
import { Button } from './button.tsx';
import { Dialog } from './dialog.tsx';
import { useCloseDialog } from './dialogs.tsx';
import { Notice } from './states.tsx';

/** Text to take elsewhere. Where the browser refuses the clipboard, the text is selected instead. */
export function Copyable({ text, label }: { text: string; label: string }) {
  const code = useRef<HTMLElement>(null);
  const [copied, setCopied] = useState<string>();
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(text);
    } catch {
      getSelection()?.selectAllChildren(code.current as HTMLElement);
    }
  }

  const isCopied = copied === text;
  return (
    <div className="copyable">
      <code ref={code}>{text}</code>
      <Button
        icon={isCopied ? Check : Copy}
        aria-label={`${isCopied ? 'Copied' : 'Copy'} ${label}`}
        onClick={copy}
      >
        {isCopied ? 'Copied' : 'Copy'}
      </Button>
    </div>
  );
}

interface SecretProps {
  title: string;
  lead: string;
  /** Each with what it is called, such as "token". */
  values: Record<string, string | undefined>;
}

export function SecretDialog({ title, lead, values }: SecretProps) {
  const close = useCloseDialog();
  return (
    <Dialog title={title} lead={lead}>
      <div className="stack">
        {Object.entries(values).map(
          ([label, text]) =>
            text && (
              <div key={label} className="field">
                <span className="label">{label}</span>
                <Copyable label={label.toLowerCase()} text={text} />
              </div>
            ),
        )}
        <Notice tone="warn">Copy it now. Holdall cannot show it again.</Notice>
        <footer>
          <Button look="primary" onClick={close}>
            Done
          </Button>
        </footer>
      </div>
    </Dialog>
  );
}
