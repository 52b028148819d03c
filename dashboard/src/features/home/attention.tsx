import { Crown, Hourglass, Lock } from 'lucide-react';
import { Link } from 'wouter';
import { useApi, usePlace } from '../../api/place.ts';
import { useRead } from '../../api/queries.ts';
import type { Output } from '../../api/types.ts';
import { clientName } from '../../shared/names.ts';
import { useAction } from '../../ui/action.ts';
import { Button } from '../../ui/button.tsx';
import { Notice } from '../../ui/states.tsx';
import { count } from '../../words/text.ts';

/** An assistant that has just been let in needs a moment to make its first call. */
const PATIENCE_MS = 5 * 60_000;

const WITHOUT_MODEL: Partial<Record<Output<'GET /status'>['embedder_state'], string>> = {
  absent:
    'The model that finds pages by their meaning is not downloaded. Holdall fetches it when it starts with a connection to the internet.',
  downloading: 'The model that finds pages by their meaning is still being downloaded.',
  failed:
    'The model that finds pages by their meaning could not be loaded. “holdall doctor” says why.',
};

/** Whatever is wrong, or waits for an answer. */
export function Attention() {
  const status = useRead('GET /status', {}).data;
  const clients = useRead('GET /client-progress', {}).data?.clients ?? [];
  const silent = clients.filter(
    ({ step, created }) =>
      step === 'token_issued' && Date.now() - Date.parse(created) > PATIENCE_MS,
  );
  const modelProblem = status && WITHOUT_MODEL[status.embedder_state];

  return (
    <>
      <TransferOffer />
      <KeyNotices />
      {modelProblem && (
        <Notice tone="warn" title="Search goes by exact words for now">
          {modelProblem}
        </Notice>
      )}
      {status?.embedder_state === 'available' && status.pending_embeddings > 0 && (
        <Notice
          icon={Hourglass}
          title={`Still reading ${count(status.pending_embeddings, 'page')}`}
        >
          Until that is done, only their exact words find them.
        </Notice>
      )}
      {silent.slice(0, 3).map(({ grant, client, kind }) => (
        <Notice
          key={grant}
          tone="warn"
          title={
            <>
              <bdi>{clientName(client.name)}</bdi> has access but has never used it
            </>
          }
          action={
            <Link className="button" href={`/assistants/${grant}`}>
              Have a look
            </Link>
          }
        >
          {kind === 'oauth'
            ? 'Ask it what it remembers. If nothing arrives, a firewall or a bot filter may be blocking it.'
            : 'Check that its token was pasted whole, or disconnect it if you do not need it.'}
        </Notice>
      ))}
    </>
  );
}

function KeyNotices() {
  const keys = useRead('GET /keys', {}).data;
  const action = (
    <Link className="button" href="/keys">
      Go to Keys
    </Link>
  );
  return (
    <>
      {keys?.locked && (
        <Notice tone="warn" icon={Lock} title="Assistants are locked out" action={action}>
          They can read and save nothing until the lock is lifted.
        </Notice>
      )}
      {keys?.rotation_unfinished && (
        <Notice tone="warn" title="A change of keys is not finished" action={action}>
          Until it is, the old keys still open some of this memory.
        </Notice>
      )}
    </>
  );
}

function TransferOffer() {
  const api = useApi();
  const { principal } = usePlace();
  const offer = useRead('GET /transfer', {}).data?.offer;
  const answer = useAction(async (accepts: boolean) => {
    await (accepts
      ? api('POST /transfer/accept', { organization: offer?.organization })
      : api('DELETE /transfer', {}));
    return accepts ? 'You now control this memory.' : 'You declined.';
  });
  if (offer?.to !== principal) {
    return null;
  }

  const actions = (
    <div className="cluster">
      <Button onClick={() => answer.mutate(false)}>Decline</Button>
      <Button look="primary" busy={answer.isPending} onClick={() => answer.mutate(true)}>
        Take control
      </Button>
    </div>
  );
  return (
    <Notice icon={Crown} title="You are asked to take control of this memory" action={actions}>
      You would decide who may use it
      {offer.organization && (
        <>
          , for <bdi>{offer.organization}</bdi>
        </>
      )}
      .
    </Notice>
  );
}
