import { createContext, type ReactNode, use, useCallback, useState } from 'react';

const OpenContext = createContext<(dialog: ReactNode) => void>(() => {});
const CloseContext = createContext<() => void>(() => {});

export const useOpenDialog = () => use(OpenContext);
/** Closes the dialog that the calling component is part of. */
export const useCloseDialog = () => use(CloseContext);

let lastKey = 0;

/** Holds the open dialogs above the screens, so that a step back in history loses no typing. */
export function Dialogs({ children }: { children: ReactNode }) {
  const [stack, setStack] = useState<{ key: number; dialog: ReactNode; close(): void }[]>([]);
  const open = useCallback((dialog: ReactNode) => {
    const key = ++lastKey;
    const close = () => setStack((all) => all.filter((other) => other.key !== key));
    setStack((all) => [...all, { key, dialog, close }]);
  }, []);

  return (
    <OpenContext value={open}>
      {children}
      {stack.map(({ key, dialog, close }) => (
        <CloseContext key={key} value={close}>
          {dialog}
        </CloseContext>
      ))}
    </OpenContext>
  );
}
