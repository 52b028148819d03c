import * as Dropdown from '@radix-ui/react-dropdown-menu';
import { Ellipsis, type LucideIcon } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { IconButton } from './button.tsx';

export interface MenuItem {
  label: string;
  icon: LucideIcon;
  danger?: boolean;
  run(): void;
}

interface MenuProps {
  label: string;
  /** What is false is left out. */
  items: readonly (MenuItem | false | undefined)[];
  trigger?: ReactNode;
}

export function Menu({ label, items, trigger }: MenuProps) {
  const chosen = useRef<MenuItem>(undefined);
  const offered = items.filter((item) => !!item);
  if (offered.length === 0) {
    return null;
  }

  // Only once the trigger has the focus back, so that a dialog returns it there.
  function runChosen() {
    const item = chosen.current;
    chosen.current = undefined;
    setTimeout(() => item?.run());
  }

  return (
    <Dropdown.Root modal={false}>
      <Dropdown.Trigger asChild>
        {trigger ?? <IconButton icon={Ellipsis} label={label} />}
      </Dropdown.Trigger>
      <Dropdown.Content
        className="menu"
        align={trigger ? 'start' : 'end'}
        sideOffset={4}
        collisionPadding={8}
        onCloseAutoFocus={runChosen}
      >
        {offered.map((item) => (
          <Dropdown.Item
            key={item.label}
            className={item.danger ? 'bad' : undefined}
            onSelect={() => {
              chosen.current = item;
            }}
          >
            <item.icon />
            {item.label}
          </Dropdown.Item>
        ))}
      </Dropdown.Content>
    </Dropdown.Root>
  );
}
