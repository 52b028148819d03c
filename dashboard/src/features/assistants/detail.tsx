import { ArrowLeft, Bot, RefreshCw, ScrollText, Unplug } from 'lucide-react';
import { useState } from 'react';
import { Link, useLocation } from 'wouter';
import { useApi } from '../../api/place.ts';
import { useRead } from '../../api/queries.ts';
import type { Grant } from '../../api/types.ts';
import { useNames } from '../../shared/names.ts';
import { useAction } from '../../ui/action.ts';
import { Button } from '../../ui/button.tsx';
import { SecretDialog } from '../../ui/copy.tsx';
import { FormDialog } from '../../ui/dialog.tsx';
import { useOpenDialog } from '../../ui/dialogs.tsx';
import { Switcher } from '../../ui/fields.tsx';
import { Screen } from '../../ui/layout.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Preview } from './preview.tsx';
import { Standing } from './summary.tsx';
import { type Terms, TermsFields } from './terms.tsx';

const VIEWS = [
  ['terms', 'What it may do'],
  ['preview', 'See what it sees'],
] as const;

const BACK = (
  <Link href="/assistants" className="back">
    <ArrowLeft /> Assistants
  </Link>
);

export function AssistantDetail({ id }: { id: string }) {
  const names = useNames();
  const query = useRead('GET /grants', {});
  const [view, setView] = useState<(typeof VIEWS)[number][0]>('terms');
  const grant = query.data?.grants.find((other) => other.id === id && other.kind !== 'management');
  if (!grant) {
    return (
      <Screen title="Assistant" above={BACK}>
        <Loaded query={query}>
          {() => <Empty icon={Bot} title="This assistant is not connected" />}
        </Loaded>
      </Screen>
    );
  }

  const name = names.actor({
    principal: grant.principal,
    client: grant.client.name,
    isGrant: true,
  });
  const terms = termsOf(grant);
  return (
    <Screen
      title={name}
      lead={<Standing grant={grant} />}
      above={BACK}
      actions={<Actions grant={grant} name={name} />}
    >
      <Switcher label="View" options={VIEWS} value={view} onChange={setView} />
      {view === 'terms' ? (
        <Permissions key={JSON.stringify(terms)} id={id} saved={terms} />
      ) : (
        <Preview grant={grant} />
      )}
    </Screen>
  );
}

function termsOf({ scopes, partitions, needs_review }: Grant): Terms {
  return { scopes: scopes.toSorted(), partitions: partitions ?? null, needs_review };
}

function Permissions({ id, saved }: { id: string; saved: Terms }) {
  const api = useApi();
  const [terms, setTerms] = useState(saved);
  const save = useAction(async () => {
    await api('PATCH /grants/{id}', { id, ...terms });
    return 'Saved. It holds from the assistant’s next call.';
  });
  return (
    <>
      <div className="card">
        <TermsFields terms={terms} onChange={setTerms} />
      </div>
      {JSON.stringify(terms) !== JSON.stringify(saved) && (
        <div className="action-bar">
          <span className="grow">Not saved yet</span>
          <Button onClick={() => setTerms(saved)}>Reset</Button>
          <Button look="primary" busy={save.isPending} onClick={() => save.mutate()}>
            Save
          </Button>
        </div>
      )}
    </>
  );
}

function Actions({ grant: { id, kind }, name }: { grant: Grant; name: string }) {
  const api = useApi();
  const open = useOpenDialog();
  const [, navigate] = useLocation();

  async function revoke() {
    await api('DELETE /grants/{id}', { id });
    navigate('/assistants');
    return 'Disconnected.';
  }
  async function rotate() {
    const { token } = await api('POST /grants/{id}/rotate', { id });
    open(
      <SecretDialog
        title="Its new token"
        lead="Put it in place of the old one."
        values={{ Token: token }}
      />,
    );
    return undefined;
  }

  return (
    <>
      <Link className="button" href={`/log?assistant=${id}`}>
        <ScrollText /> What it did
      </Link>
      {kind === 'token' && (
        <Button
          icon={RefreshCw}
          onClick={() =>
            open(
              <FormDialog
                title="Replace its token?"
                lead="The old token stops working at once."
                submit="Replace"
                onSubmit={rotate}
              />,
            )
          }
        >
          Replace token
        </Button>
      )}
      <Button
        icon={Unplug}
        onClick={() =>
          open(
            <FormDialog
              title={`Disconnect ${name}?`}
              lead="It loses all access at once. What it has saved stays in your memory."
              submit="Disconnect"
              danger
              onSubmit={revoke}
            />,
          )
        }
      >
        Disconnect
      </Button>
    </>
  );
}
