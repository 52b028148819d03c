import { ArrowLeft, FileQuestion } from 'lucide-react';
import { useState } from 'react';
import { Link } from 'wouter';
import { hasCode } from '../../api/client.ts';
import { useRead } from '../../api/queries.ts';
import type { Page } from '../../api/types.ts';
import { Markdown } from '../../shared/pages/markdown.tsx';
import { PageFacts } from '../../shared/pages/page-text.tsx';
import { type PageAddress, usePage } from '../../shared/pages/reading.ts';
import { Switcher } from '../../ui/fields.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { History } from './history.tsx';
import { Links } from './links.tsx';
import { Original } from './original.tsx';
import { PageActions } from './page-actions.tsx';
import { Score } from './score.tsx';

const VIEWS = [
  ['text', 'Page'],
  ['history', 'History'],
  ['links', 'Links'],
  ['score', 'Score'],
] as const;

/** Most notes open with their title as a heading, which the page shows already. */
function withoutTitle({ body, frontmatter }: Page): string {
  const [heading = '', text] = /^\s*# (.*)/.exec(body) ?? [];
  return text?.trim() === frontmatter.title ? body.slice(heading.length) : body;
}

export function Reader({ address }: { address: PageAddress }) {
  const query = usePage(address);
  const [view, setView] = useState<(typeof VIEWS)[number][0]>('text');
  const enabled = query.data?.body.includes('[[') ?? false;
  const linked = useRead('GET /page/links', address, { enabled }).data?.nodes;
  const isGone = hasCode(query.error, 'not_found') || hasCode(query.error, 'invalid_input');

  return (
    <article className="reader">
      <Link href="/memory" className="back">
        <ArrowLeft /> Memory
      </Link>
      {isGone ? (
        <Empty
          icon={FileQuestion}
          title="This page is not here"
          action={
            <Link className="button" href="/bin">
              Look in the bin
            </Link>
          }
        >
          It was deleted or moved, or you may not read it.
        </Empty>
      ) : (
        <Loaded query={query}>
          {(page) => (
            <>
              <div className="spread toolbar">
                <Switcher label="View" options={VIEWS} value={view} onChange={setView} />
                <PageActions page={page} />
              </div>
              <header>
                <h2 dir="auto">{page.frontmatter.title}</h2>
                <PageFacts page={page} />
              </header>
              {view === 'text' && <Original page={page} address={address} />}
              {view === 'text' && <Markdown text={withoutTitle(page)} linked={linked} />}
              {view === 'links' && <Links address={address} path={page.path} />}
              {view === 'score' && <Score address={address} />}
              {view === 'history' && (
                <History key={page.frontmatter.updated} page={page} address={address} />
              )}
            </>
          )}
        </Loaded>
      )}
    </article>
  );
}
