import { Check, CheckCheck, Inbox, X } from 'lucide-react';
import { useState } from 'react';
import { Link } from 'wouter';
import { useApi, usePlace } from '../../api/place.ts';
import { usePaged } from '../../api/queries.ts';
import type { Proposal } from '../../api/types.ts';
import { useNames } from '../../shared/names.ts';
import { useAction } from '../../ui/action.ts';
import { Button } from '../../ui/button.tsx';
import { Switcher } from '../../ui/fields.tsx';
import { Screen, ShowMore } from '../../ui/layout.tsx';
import { useSelection } from '../../ui/selection.ts';
import { Empty, Loaded } from '../../ui/states.tsx';
import { asSentence, count, number } from '../../words/text.ts';
import { ProposalCard } from './proposal-card.tsx';

const STATES = [
  ['proposed', 'Waiting'],
  ['rejected', 'Rejected'],
] as const;

export default function ReviewScreen() {
  const usesReview = usePlace().features.includes('review');
  const [state, setState] = useState<Proposal['state']>('proposed');
  return (
    <Screen
      title="Review"
      lead="Suggested changes take effect only once they are approved."
      actions={
        usesReview && <Switcher label="Show" options={STATES} value={state} onChange={setState} />
      }
    >
      {usesReview ? (
        <Proposals key={state} state={state} />
      ) : (
        <div className="card">
          <Empty
            icon={Inbox}
            title="Nothing needs your approval"
            action={
              <Link className="button" href="/assistants">
                Choose an assistant
              </Link>
            }
          >
            Your assistants save directly. To have the last word on one, tick “I review its changes
            first”.
          </Empty>
        </div>
      )}
    </Screen>
  );
}

function Proposals({ state }: { state: Proposal['state'] }) {
  const api = useApi();
  const names = useNames();
  const query = usePaged(['proposals', state], (cursor) =>
    api('GET /proposals', { state, cursor }),
  );
  const items = query.data?.pages.flatMap((batch) => batch.items) ?? [];
  const decidable = items.filter(
    (item) => state === 'proposed' && names.may('review', item.partition),
  );
  const selection = useSelection(decidable, ({ revision }) => revision);
  const { chosen } = selection;

  // One that cannot be decided must not hold up the others.
  const decide = useAction(async (verb: 'approve' | 'reject') => {
    const failures: Error[] = [];
    for (const { path, revision } of chosen) {
      await api('POST /proposals/{revision}/resolve', { path, revision, verb }).catch((error) =>
        failures.push(error),
      );
    }
    const done = `${verb === 'approve' ? 'Approved' : 'Rejected'} ${count(chosen.length - failures.length, 'change')}.`;
    if (failures[0]) {
      const reason = failures[0].message.split(';')[0] ?? '';
      throw new Error(`${done} Still waiting: ${number(failures.length)}. ${asSentence(reason)}`);
    }
    return done;
  });

  return (
    <Loaded query={query}>
      {() => (
        <>
          {items.length === 0 && (
            <div className="card">
              <Empty
                icon={CheckCheck}
                title={state === 'proposed' ? 'You are up to date' : 'Nothing has been rejected'}
              />
            </div>
          )}
          {items.map((item) => (
            <ProposalCard
              key={item.revision}
              proposal={item}
              selection={decidable.includes(item) ? selection : undefined}
            />
          ))}
          <ShowMore query={query} />
          {decidable.length > 1 && (
            <div className="action-bar">
              <label className="cluster grow">
                <input
                  type="checkbox"
                  checked={chosen.length === decidable.length}
                  onChange={(event) => selection.set(event.target.checked ? decidable : [])}
                />
                {chosen.length > 0 ? `${number(chosen.length)} selected` : 'Select all'}
              </label>
              <Button
                icon={X}
                aria-label="Reject selected"
                disabled={chosen.length === 0 || decide.isPending}
                onClick={() => decide.mutate('reject')}
              >
                Reject
              </Button>
              <Button
                icon={Check}
                aria-label="Approve selected"
                look="primary"
                disabled={chosen.length === 0}
                busy={decide.isPending}
                onClick={() => decide.mutate('approve')}
              >
                Approve
              </Button>
            </div>
          )}
        </>
      )}
    </Loaded>
  );
}
