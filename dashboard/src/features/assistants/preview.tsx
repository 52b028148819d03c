import { ArrowLeft, Eye, EyeOff } from 'lucide-react';
import { useState } from 'react';
import { usePlace } from '../../api/place.ts';
import { useRead } from '../../api/queries.ts';
import type { Grant } from '../../api/types.ts';
import { useNames } from '../../shared/names.ts';
import { useFound } from '../../shared/pages/finding.ts';
import { Markdown } from '../../shared/pages/markdown.tsx';
import { type Listed, PageLine } from '../../shared/pages/page-line.tsx';
import { PageList } from '../../shared/pages/page-list.tsx';
import { PageFacts } from '../../shared/pages/page-text.tsx';
import { addressOf, usePage } from '../../shared/pages/reading.ts';
import { SearchBox } from '../../shared/pages/search-box.tsx';
import { Button } from '../../ui/button.tsx';
import { Empty, Loaded, Notice } from '../../ui/states.tsx';
import { count, listed, number, spelledOut } from '../../words/text.ts';

export function Preview({ grant }: { grant: Grant }) {
  const { principal } = usePlace();
  const readsProfile = grant.scopes.some((scope) => /^profile\..*:read$/.test(scope));
  const seen = useRead(
    'GET /grants/{grant}/profile',
    { grant: grant.id },
    { enabled: readsProfile },
  ).data;
  const parts =
    readsProfile && seen
      ? [
          ...(seen.profile ? ['the profile'] : []),
          ...Object.keys(seen.extensions).map(
            (name) => `the ${spelledOut(name.split('.').at(-1) ?? name)} section`,
          ),
        ]
      : [];

  return (
    <>
      <Notice icon={Eye} title="You are looking through this assistant’s eyes">
        {parts.length > 0
          ? `It can also read ${listed(parts)}. `
          : 'It finds nothing in the profile. '}
        {grant.principal !== principal && 'Pages that you may not read yourself are left out. '}
        The access log records this as your own look.
      </Notice>
      {grant.scopes.includes('memory:read') ? (
        <Pages grant={grant.id} />
      ) : (
        <div className="card">
          <Empty icon={EyeOff} title="It cannot read any page" />
        </div>
      )}
    </>
  );
}

function Pages({ grant }: { grant: string }) {
  const names = useNames();
  const all = useRead('GET /pages', { limit: 1 }).data?.total;
  const [typed, setTyped] = useState('');
  const [shown, setShown] = useState<Listed>();
  const found = useFound(typed, {}, grant);
  const row = (page: Listed) => (
    <button
      type="button"
      className="row"
      aria-current={page.path === shown?.path || undefined}
      onClick={() => setShown(page)}
    >
      <PageLine page={page} query={found.text} names={names} />
    </button>
  );

  return (
    <div className={shown ? 'split framed reading' : 'split framed'}>
      <div className="browser">
        <header className="stack">
          <SearchBox label="Search as this assistant" value={typed} onChange={setTyped} />
          {found.total !== undefined && all !== undefined && (
            <small>
              It sees {number(found.total)} of your {count(all, 'page')}
            </small>
          )}
        </header>
        <Loaded query={found.query}>
          {() =>
            found.pages.length > 0 ? (
              <PageList found={found} row={row} />
            ) : (
              <Empty icon={EyeOff} title="It finds nothing" />
            )
          }
        </Loaded>
      </div>
      <div className="pane">
        {shown ? (
          <Shown page={shown} grant={grant} onBack={() => setShown(undefined)} />
        ) : (
          <Empty icon={Eye} title="Choose a page to read it" />
        )}
      </div>
    </div>
  );
}

function Shown({ page, grant, onBack }: { page: Listed; grant: string; onBack(): void }) {
  const query = usePage({ ...addressOf(page), grant });
  return (
    <article className="reader">
      <div>
        <Button look="quiet" icon={ArrowLeft} onClick={onBack}>
          Back
        </Button>
      </div>
      <Loaded query={query}>
        {(whole) => (
          <>
            <header>
              <h2 dir="auto">{whole.frontmatter.title}</h2>
              <PageFacts page={whole} />
            </header>
            <Markdown text={whole.body} />
          </>
        )}
      </Loaded>
    </article>
  );
}
