import { Sparkles } from 'lucide-react';
import { Link } from 'wouter';
import { useApi } from '../../api/place.ts';
import { usePaged } from '../../api/queries.ts';
import type { Output } from '../../api/types.ts';
import { useNames } from '../../shared/names.ts';
import { moveToBin, SENT_FOR_REVIEW } from '../../shared/pages/editing.ts';
import { PageLine } from '../../shared/pages/page-line.tsx';
import { addressOf, hrefOf } from '../../shared/pages/reading.ts';
import { useAction } from '../../ui/action.ts';
import { Button } from '../../ui/button.tsx';
import { Badge, ShowMore } from '../../ui/layout.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { count } from '../../words/text.ts';

type Pair = Output<'GET /pairs'>['pairs'][number];
type Side = Pair['newer'];

const REASONS: Record<Pair['reason'], string> = {
  same_name: 'Nearly the same name',
  similar_words: 'Much the same words',
  similar_meaning: 'Much the same meaning',
  marked: 'Marked as contradicting',
};

const keyOf = ({ newer, older }: Pair) => `${newer.path} ${older.path}`;

export function Pairs() {
  const api = useApi();
  const query = usePaged(['pairs'], (cursor) => api('GET /pairs', { cursor }));
  return (
    <Loaded query={query}>
      {({ pages: batches }) => {
        const pairs = new Map(
          batches.flatMap((batch) => batch.pairs).map((pair) => [keyOf(pair), pair]),
        );
        const examined = batches.reduce((sum, batch) => sum + batch.examined, 0);
        return (
          <>
            {pairs.size === 0 && (
              <div className="card">
                <Empty icon={Sparkles} title="Nothing looks doubled">
                  Holdall compared the newest {count(examined, 'page')} with the rest.
                </Empty>
              </div>
            )}
            {[...pairs].map(([key, pair]) => (
              <PairCard key={key} pair={pair} />
            ))}
            <ShowMore query={query} />
          </>
        );
      }}
    </Loaded>
  );
}

function PairCard({ pair: { newer, older, reason, may_conflict } }: { pair: Pair }) {
  const api = useApi();
  const names = useNames();
  const bin = useAction((page: Side) => moveToBin(api, [page]));
  const link = useAction(async ([page, type, other]: [Side, 'supersedes' | 'related', Side]) => {
    const { change } = await api('POST /page/links', {
      ...addressOf(page),
      type,
      target: other.path,
    });
    const replaced = `The ${other === older ? 'older' : 'newer'} one is marked as replaced.`;
    const done = type === 'related' ? 'Both are kept, and linked.' : replaced;
    return change === 'proposed' ? SENT_FOR_REVIEW : done;
  });
  const merge = useAction(async () => {
    const [kept, other] = newer.sensitivity === 'sensitive' ? [newer, older] : [older, newer];
    await api('POST /page/merge', { ...addressOf(other), into: kept.path });
    return `“${kept.title}” has both texts now. The other is archived.`;
  });

  const side = (page: Side, label: string) => (
    <div className="inset stack">
      <div className="spread">
        <span className="eyebrow">{label}</span>
        <Button look="quiet" onClick={() => bin.mutate(page)}>
          Move to the bin
        </Button>
      </div>
      <Link href={hrefOf(page)} className="row">
        <PageLine page={page} names={names} />
      </Link>
      <p dir="auto">{page.excerpt}</p>
    </div>
  );
  return (
    <article className="card stack" aria-label={newer.title}>
      <div className="cluster">
        <h2>{REASONS[reason]}</h2>
        {may_conflict && <Badge tone="warn">They may disagree</Badge>}
      </div>
      <div className="pair even">
        {side(newer, 'Newer')}
        {side(older, 'Older')}
      </div>
      <footer className="cluster end">
        {reason !== 'marked' && (
          <Button onClick={() => link.mutate([newer, 'related', older])}>Keep both</Button>
        )}
        <Button busy={merge.isPending} onClick={() => merge.mutate()}>
          Merge them
        </Button>
        <Button onClick={() => link.mutate([older, 'supersedes', newer])}>
          Keep only the older
        </Button>
        <Button
          look="primary"
          busy={link.isPending}
          onClick={() => link.mutate([newer, 'supersedes', older])}
        >
          The newer replaces the older
        </Button>
      </footer>
    </article>
  );
}
