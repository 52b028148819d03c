import { useRead } from '../../api/queries.ts';
import type { Output } from '../../api/types.ts';
import type { PageAddress } from '../../shared/pages/reading.ts';
import { Loaded } from '../../ui/states.tsx';
import { asSentence, count } from '../../words/text.ts';

type Retention = Output<'GET /page/retention'>;

const STATES: Record<Retention['state'], string> = {
  pinned: 'It is pinned, so it never fades.',
  linked: 'It is linked with other pages, which keeps it from fading.',
  kept: 'It is in good standing.',
  faded: 'It has faded, and is listed under Tidy up.',
  archived: 'It is archived, and left out of searches.',
};

const PARTS = [
  ['relevance', 'Freshness'],
  ['connectivity', 'Links'],
  ['use', 'Use'],
] as const;

export function Score({ address }: { address: PageAddress }) {
  const query = useRead('GET /page/retention', address);
  return (
    <Loaded query={query}>
      {({ score, state, parts, total_dependents }) => (
        <div className="stack">
          <div className="row">
            <b className="score">{Math.round(score * 100)}</b>
            <p>
              <b>{STATES[state]}</b>
              <small>
                The score, out of 100, only suggests what to tidy. It has no say in what a search
                finds.
              </small>
            </p>
          </div>
          {PARTS.map(([key, label]) => {
            const { value, weight, because } = parts[key];
            return (
              <div key={key} className="field">
                <span className="spread">
                  <b>{label}</b>
                  <small>
                    {Math.round(value * weight * 100)} of {Math.round(weight * 100)}
                  </small>
                </span>
                <span className="meter">
                  <i style={{ width: `${value * 100}%` }} />
                </span>
                <small>{asSentence(because)}</small>
              </div>
            );
          })}
          {total_dependents > 0 && (
            <p>It is the basis of {count(total_dependents, 'other page')}.</p>
          )}
        </div>
      )}
    </Loaded>
  );
}
