import { EyeOff } from 'lucide-react';
import type { PageSummary, SearchHit } from '../../api/types.ts';
import { When } from '../../ui/layout.tsx';
import type { Names } from '../names.ts';
import { excerptOf, Highlighted } from './highlight.tsx';

export type Listed = PageSummary | SearchHit;

export function authorOf({ source }: Pick<PageSummary, 'source'>, names: Names): string {
  return source?.origin === 'import' || !source ? 'Imported' : names.actor(source);
}

/** What a list shows of a page. */
export function PageLine({
  page,
  query = '',
  names,
}: {
  page: Listed;
  query?: string;
  names: Names;
}) {
  const passage = 'passages' in page ? (page.passages[0]?.text ?? page.snippet) : undefined;
  return (
    <span className="page-line grow">
      <span className="row-title">
        <bdi>
          <Highlighted text={page.title} query={query} />
        </bdi>
        {page.sensitivity === 'sensitive' && (
          <EyeOff className="warn" role="img" aria-label="Sensitive" />
        )}
      </span>
      {passage && (
        <span className="passage" dir="auto">
          <Highlighted text={excerptOf(passage, query)} query={query} />
        </span>
      )}
      <small className="dotted">
        <bdi>{authorOf(page, names)}</bdi>
        <When time={page.updated} />
        {names.buckets.length > 1 && <bdi>{names.bucket(page.partition)}</bdi>}
      </small>
    </span>
  );
}
