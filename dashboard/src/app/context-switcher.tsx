import { ArrowRight, Check, ChevronsUpDown, Plus } from 'lucide-react';
import { useLocation } from 'wouter';
import { usePlace } from '../api/place.ts';
import { contextName } from '../shared/names.ts';
import { NewContextDialog } from '../shared/new-context.tsx';
import { useOpenDialog } from '../ui/dialogs.tsx';
import { Menu } from '../ui/menu.tsx';

export function ContextSwitcher() {
  const place = usePlace();
  const { contexts, isOperator } = place.session;
  const [, navigate] = useLocation();
  const open = useOpenDialog();

  const trigger = (
    <button type="button" className="brand" title="Switch to another memory">
      <svg viewBox="0 0 32 32" aria-hidden="true">
        <rect x="2.5" y="12" width="27" height="15" rx="6" />
        <path d="M11 27V10a5 5 0 0 1 10 0v17" />
      </svg>
      <span className="grow">
        <b>Holdall</b>
        <small>{contextName(place, contexts)}</small>
      </span>
      <ChevronsUpDown />
    </button>
  );
  const items = contexts.map((context) => ({
    label: contextName(context, contexts),
    icon: context.handle === place.handle ? Check : ArrowRight,
    run: () => navigate(`~/app/${context.handle}`),
  }));
  const create = { label: 'New memory…', icon: Plus, run: () => open(<NewContextDialog />) };
  return <Menu label="Switch memory" trigger={trigger} items={[...items, isOperator && create]} />;
}
