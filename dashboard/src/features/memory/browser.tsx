import { Eraser, ListChecks, Plus, SearchX, Sprout, Upload } from 'lucide-react';
import { useState } from 'react';
import { Link, useLocation } from 'wouter';
import { useNames, writableBuckets } from '../../shared/names.ts';
import { type Filters, useFound } from '../../shared/pages/finding.ts';
import { type Listed, PageLine } from '../../shared/pages/page-line.tsx';
import { PageList } from '../../shared/pages/page-list.tsx';
import { hrefOf, type PageAddress } from '../../shared/pages/reading.ts';
import { SearchBox } from '../../shared/pages/search-box.tsx';
import { Button } from '../../ui/button.tsx';
import { useOpenDialog } from '../../ui/dialogs.tsx';
import { Menu } from '../../ui/menu.tsx';
import { useSelection } from '../../ui/selection.ts';
import { Empty, Loaded } from '../../ui/states.tsx';
import { count } from '../../words/text.ts';
import { BulkBar } from './bulk-bar.tsx';
import { EditDialog } from './edit-dialog.tsx';
import { FilterBar } from './filter-bar.tsx';
import { SweepDialog } from './sweep-dialog.tsx';

export function Browser({ open: shown, bucket }: { open?: PageAddress; bucket?: string }) {
  const names = useNames();
  const open = useOpenDialog();
  const [, navigate] = useLocation();
  const [typed, setTyped] = useState('');
  const [filters, setFilters] = useState<Filters>({ partition: bucket });
  const [isSelecting, setSelecting] = useState(false);
  const found = useFound(typed, filters);
  const selection = useSelection(found.pages, ({ path }) => path);
  const mayWrite = writableBuckets(names).length > 0;

  function row(page: Listed) {
    const line = <PageLine page={page} query={found.text} names={names} />;
    const isOpen = shown && (shown.id ? shown.id === page.id : shown.path === page.path);
    return isSelecting ? (
      <label className="row">
        <input
          type="checkbox"
          checked={selection.has(page)}
          onChange={() => selection.toggle(page)}
        />
        {line}
      </label>
    ) : (
      <Link href={hrefOf(page)} className="row" aria-current={isOpen ? 'true' : undefined}>
        {line}
      </Link>
    );
  }

  function stopSelecting() {
    selection.set([]);
    setSelecting(false);
  }

  const tools = [
    { label: 'Select pages', icon: ListChecks, run: () => setSelecting(true) },
    { label: 'Upload documents', icon: Upload, run: () => navigate('/data') },
    { label: 'Remove what an assistant wrote…', icon: Eraser, run: () => open(<SweepDialog />) },
  ];
  const matches = `${count(found.pages.length, 'match', 'matches')}${found.query.hasNextPage ? ' and more' : ''}`;
  return (
    <div className="browser">
      <header className="stack">
        <div className="cluster tight">
          <h1 className="grow">Memory</h1>
          {mayWrite && (
            <>
              <Button
                icon={Plus}
                look="primary"
                onClick={() => open(<EditDialog bucket={filters.partition} />)}
              >
                New page
              </Button>
              <Menu label="More for your memory" items={tools} />
            </>
          )}
        </div>
        <SearchBox label="Search your memory" value={typed} onChange={setTyped} />
        <FilterBar filters={filters} onChange={setFilters} />
        {isSelecting ? (
          <BulkBar selection={selection} all={found.pages} onDone={stopSelecting} />
        ) : (
          <small aria-live="polite">
            {found.query.data && (found.total === undefined ? matches : count(found.total, 'page'))}
          </small>
        )}
      </header>
      <Loaded query={found.query}>
        {() =>
          found.pages.length > 0 ? (
            <PageList found={found} row={row} />
          ) : (
            <Nothing isNarrowed={!!found.text || Object.values(filters).some(Boolean)} />
          )
        }
      </Loaded>
    </div>
  );
}

function Nothing({ isNarrowed }: { isNarrowed: boolean }) {
  return isNarrowed ? (
    <Empty icon={SearchX} title="No page matches">
      Try a whole word, other words, or fewer filters.
    </Empty>
  ) : (
    <Empty
      icon={Sprout}
      title="Nothing is remembered yet"
      action={
        <Link className="button" href="/data">
          Import notes or chats
        </Link>
      }
    >
      Pages appear here as your assistants save them. You can write your own, too.
    </Empty>
  );
}
