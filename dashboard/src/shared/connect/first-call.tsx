import { CircleCheck, LoaderCircle } from 'lucide-react';
import { useEffect, useState } from 'react';
import { useRead } from '../../api/queries.ts';
import type { Output } from '../../api/types.ts';
import { refresh } from '../../ui/action.ts';
import { clientName } from '../names.ts';

type Progress = Output<'GET /client-progress'>['clients'][number];

/** Each look is an entry in the access log, so it is not more often. */
const LOOK_EVERY_MS = 3000;

const WORDING: Record<Progress['step'], string> = {
  registered: 'has found Holdall. Approve it on the page that it opens.',
  approved: 'is approved. Waiting for it to come back…',
  token_issued: 'has access. Now ask it what it remembers about you.',
  first_call: 'is connected, and has made its first call.',
};

const stateOf = ({ grant, client, step }: Progress) => `${grant ?? client.id} ${step}`;

/** Follows whichever assistant gets a step further while this is on screen. */
export function FirstCall() {
  const [before, setBefore] = useState<string[]>();
  const [isDone, setDone] = useState(false);
  const { data, isFetching } = useRead(
    'GET /client-progress',
    {},
    { refetchInterval: !isDone && LOOK_EVERY_MS },
  );
  if (data && !isFetching && !before) {
    setBefore(data.clients.map(stateOf));
  }
  const moved = data?.clients.filter((client) => before?.includes(stateOf(client)) === false) ?? [];
  const arrived = moved.find(({ step }) => step === 'first_call');
  const latest = arrived ?? moved.at(-1);

  useEffect(() => {
    if (arrived && !isDone) {
      setDone(true);
      refresh();
    }
  }, [arrived, isDone]);

  return (
    <div className={arrived ? 'notice info' : 'notice'} role="status">
      {arrived ? <CircleCheck /> : <LoaderCircle className="spin" />}
      {latest ? (
        <span>
          <bdi className="strong">{clientName(latest.client.name)}</bdi> {WORDING[latest.step]}
        </span>
      ) : (
        'Waiting for its first call…'
      )}
    </div>
  );
}
