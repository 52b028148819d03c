import { Image } from 'lucide-react';
import type { ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { Link } from 'wouter';
import type { PageSummary } from '../../api/types.ts';
import { Boundary } from '../../ui/states.tsx';
import { destinationOf } from './destination.ts';
import { hrefOf } from './reading.ts';
import { wikilinks } from './wikilinks.ts';

/** Parsing Markdown can take time that grows with the square of its length. */
const LONGEST_FORMATTED = 60_000;

function StoredLink({ href, children }: { href?: string; children?: ReactNode }) {
  const destination = destinationOf(href ?? '', location.hostname);
  if (!destination) {
    return <span>{children}</span>;
  }
  return 'path' in destination ? (
    <Link href={hrefOf(destination)}>{children}</Link>
  ) : (
    <a href={destination.url} title={destination.url} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

const COMPONENTS: Components = {
  a: StoredLink,
  // Loading an image would tell its host that this page was read, and whatever its URL holds.
  img: ({ src, alt }) => (
    <span className="unloaded">
      <Image />
      <StoredLink href={src}>{alt || 'Image'}</StoredLink> (not loaded)
    </span>
  ),
  input: ({ checked }) => <input type="checkbox" checked={checked} disabled aria-label="Done" />,
  h1: 'h3',
  h2: 'h3',
  h3: 'h4',
};

/** Stored text, formatted. HTML in it stays text. `linked` are the pages that it may name. */
export function Markdown({ text, linked = [] }: { text: string; linked?: readonly PageSummary[] }) {
  const plain = <p className="verbatim">{text}</p>;
  return (
    <div className="prose" dir="auto">
      {text.length > LONGEST_FORMATTED ? (
        plain
      ) : (
        <Boundary key={text} fallback={plain}>
          <ReactMarkdown remarkPlugins={[remarkGfm, [wikilinks, linked]]} components={COMPONENTS}>
            {text}
          </ReactMarkdown>
        </Boundary>
      )}
    </div>
  );
}
