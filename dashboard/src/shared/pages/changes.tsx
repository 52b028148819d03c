import { type Change, diffWordsWithSpace } from 'diff';
import type { Page } from '../../api/types.ts';
import { spelledOut } from '../../words/text.ts';

type Content = Pick<Page, 'body'> & { frontmatter: Record<string, unknown> };

const CONTEXT = 160;
const PATIENCE_MS = 300;
/** What Holdall stamps on every change. */
const STAMPS = ['updated', 'recorded_at', 'id', 'review', 'source', 'x_edited_by'];

function shortened(text: string): string {
  return text.length > 3 * CONTEXT ? `${text.slice(0, CONTEXT)}\n⋯\n${text.slice(-CONTEXT)}` : text;
}

function wordsChanged(before: string, after: string): Partial<Change>[] {
  return (
    diffWordsWithSpace(before, after, { timeout: PATIENCE_MS }) ?? [
      { value: before, removed: true },
      { value: after, added: true },
    ]
  );
}

function shown(value: unknown): string {
  if (Array.isArray(value)) {
    return value.map(shown).join(', ');
  }
  return typeof value === 'object' ? JSON.stringify(value) : String(value ?? '');
}

/** What differs between two states of a page, word by word. Without `before`, all of it is new. */
export function Changes({ before, after }: { before?: Content; after: Content }) {
  const old = before?.frontmatter ?? {
    title: after.frontmatter.title,
    partition: after.frontmatter.partition,
  };
  const keys = Object.keys({ ...old, ...after.frontmatter }).filter(
    (key) => !STAMPS.includes(key) && shown(old[key]) !== shown(after.frontmatter[key]),
  );
  let position = 0;
  return (
    <div className="changes">
      {keys.length > 0 && (
        <dl className="facts">
          {keys.map((key) => (
            <div key={key}>
              <dt>{key === 'partition' ? 'Bucket' : spelledOut(key)}</dt>
              <dd>
                {key in old && <del>{shown(old[key])}</del>}{' '}
                {key in after.frontmatter && <ins>{shown(after.frontmatter[key])}</ins>}
              </dd>
            </div>
          ))}
        </dl>
      )}
      <p className="verbatim" dir="auto">
        {wordsChanged(before?.body ?? '', after.body).map(({ value = '', added, removed }) => {
          position += value.length;
          if (added) {
            return <ins key={position}>{value}</ins>;
          }
          return removed ? <del key={position}>{value}</del> : shortened(value);
        })}
      </p>
    </div>
  );
}
