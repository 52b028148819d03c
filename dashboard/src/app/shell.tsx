import { Compass, Unplug } from 'lucide-react';
import { Suspense, useEffect, useRef } from 'react';
import { useLocation } from 'wouter';
import { usePlace } from '../api/place.ts';
import { Button } from '../ui/button.tsx';
import { useTitle } from '../ui/layout.tsx';
import { Boundary, Empty, Loading } from '../ui/states.tsx';
import { ContextSwitcher } from './context-switcher.tsx';
import { Locked } from './locked.tsx';
import { Navigation, TabBar } from './navigation.tsx';
import { sectionAt } from './sections.ts';

const BROKEN = (
  <Empty
    icon={Unplug}
    title="This screen could not be shown"
    action={<Button onClick={() => location.reload()}>Reload</Button>}
  >
    Holdall may have been stopped or updated since you opened it. Your memory is not affected.
  </Empty>
);

const LOADING = (
  <div className="screen">
    <Loading />
  </div>
);

function NotFound() {
  return <Empty icon={Compass} title="Nothing is at this address" />;
}

export function Shell() {
  const [location] = useLocation();
  const section = sectionAt(location);
  const Screen = section?.screen ?? NotFound;
  const isLocked = usePlace().needs_unlock && !section?.worksLocked;
  const main = useRef<HTMLElement>(null);
  const shown = useRef(section);
  useTitle(section?.name ?? 'Not found');

  // As after loading a page, the keyboard and screen readers start from the top of a new section.
  useEffect(() => {
    if (shown.current !== section) {
      shown.current = section;
      main.current?.focus();
      main.current?.scrollTo(0, 0);
    }
  }, [section]);

  return (
    <div className="shell">
      <header className="sidebar">
        <a className="button skip" href="#content">
          Skip to content
        </a>
        <ContextSwitcher />
        <Navigation />
      </header>
      <main id="content" ref={main} tabIndex={-1}>
        <Boundary key={section?.path} fallback={BROKEN}>
          <Suspense fallback={LOADING}>{isLocked ? <Locked /> : <Screen />}</Suspense>
        </Boundary>
      </main>
      <TabBar />
    </div>
  );
}
