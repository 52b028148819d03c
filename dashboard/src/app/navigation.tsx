import { Menu as MenuIcon } from 'lucide-react';
import { Link, useLocation } from 'wouter';
import { usePlace } from '../api/place.ts';
import { useRead } from '../api/queries.ts';
import { Dialog } from '../ui/dialog.tsx';
import { useCloseDialog, useOpenDialog } from '../ui/dialogs.tsx';
import { number } from '../words/text.ts';
import { GROUPS, SECTIONS, type Section, sectionAt } from './sections.ts';

const TABS = 4;

function SectionLink({ section }: { section: Section }) {
  const [location] = useLocation();
  const close = useCloseDialog();
  const enabled = !usePlace().needs_unlock;
  const waiting = useRead('GET /me', {}, { enabled }).data?.counts.proposals ?? 0;
  return (
    <Link
      href={section.path}
      aria-current={sectionAt(location) === section ? 'page' : undefined}
      onClick={close}
    >
      <section.icon />
      <span>{section.name}</span>
      {section.path === '/review' && waiting > 0 && <b className="tally">{number(waiting)}</b>}
    </Link>
  );
}

export function Navigation() {
  return (
    <nav className="navigation" aria-label="Sections">
      {GROUPS.map((group) => (
        <div key={group}>
          {group !== 'Main' && <p className="eyebrow">{group}</p>}
          {SECTIONS.filter((section) => section.group === group).map((section) => (
            <SectionLink key={section.path} section={section} />
          ))}
        </div>
      ))}
    </nav>
  );
}

/** The navigation on a phone. */
export function TabBar() {
  const open = useOpenDialog();
  const all = (
    <Dialog title="Go to">
      <Navigation />
    </Dialog>
  );
  return (
    <nav className="tab-bar" aria-label="Main sections">
      {SECTIONS.slice(0, TABS).map((section) => (
        <SectionLink key={section.path} section={section} />
      ))}
      <button type="button" onClick={() => open(all)}>
        <MenuIcon />
        <span>More</span>
      </button>
    </nav>
  );
}
