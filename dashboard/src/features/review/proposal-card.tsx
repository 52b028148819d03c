import { Check, Pencil, X } from 'lucide-react';
import { hasCode } from '../../api/client.ts';
import { useApi } from '../../api/place.ts';
import type { Input, Proposal } from '../../api/types.ts';
import { useNames } from '../../shared/names.ts';
import { Changes } from '../../shared/pages/changes.tsx';
import { usePage } from '../../shared/pages/reading.ts';
import { useAction } from '../../ui/action.ts';
import { Button } from '../../ui/button.tsx';
import { FormDialog, textOf } from '../../ui/dialog.tsx';
import { useOpenDialog } from '../../ui/dialogs.tsx';
import { LongField } from '../../ui/fields.tsx';
import { Avatar, Badge, When } from '../../ui/layout.tsx';
import type { Selection } from '../../ui/selection.ts';
import { Loaded, Loading, Notice, Problem } from '../../ui/states.tsx';

const OVERWRITE = 'x-holdall:overwrite';

/** `selection` is given where the viewer may decide. */
export function ProposalCard({
  proposal,
  selection,
}: {
  proposal: Proposal;
  selection?: Selection<Proposal>;
}) {
  const names = useNames();
  const { path, revision, target_exists, generated, client, title } = proposal;
  const proposed = usePage({ path, revision });
  const current = usePage({ path }, target_exists);
  const author = names.actor({ principal: generated.by, client });

  return (
    <article className="card stack" aria-label={title}>
      <header className="row">
        {selection && (
          <input
            type="checkbox"
            aria-label={`Select ${title}`}
            checked={selection.has(proposal)}
            onChange={() => selection.toggle(proposal)}
          />
        )}
        <Avatar name={author} />
        <div className="grow">
          <h2 dir="auto">{title}</h2>
          <small className="dotted">
            <bdi>{author}</bdi>
            <When time={generated.at} />
            <bdi>{names.bucket(proposal.partition)}</bdi>
          </small>
        </div>
        {!target_exists && <Badge tone="good">New</Badge>}
      </header>
      {proposal.note && <blockquote dir="auto">{proposal.note}</blockquote>}
      {proposal.outdated && proposal.state === 'proposed' && (
        <Notice tone="warn">
          The page has changed since this was suggested. It is compared with the page as it is now.
        </Notice>
      )}
      <Problem error={current.error} />
      <Loaded query={proposed}>
        {(page) =>
          target_exists && !current.data ? (
            <Loading />
          ) : (
            <>
              <Changes before={target_exists ? current.data : undefined} after={page} />
              {selection && <Decision proposal={proposal} body={page.body} />}
            </>
          )
        }
      </Loaded>
      {proposal.reviewer_note && (
        <p className="muted">
          Rejected because: <bdi>{proposal.reviewer_note}</bdi>
        </p>
      )}
    </article>
  );
}

function Decision({
  proposal: { path, revision, outdated },
  body,
}: {
  proposal: Proposal;
  body: string;
}) {
  const api = useApi();
  const open = useOpenDialog();
  async function resolve(
    decision: Omit<Input<'POST /proposals/{revision}/resolve'>, 'path' | 'revision'>,
  ) {
    await api('POST /proposals/{revision}/resolve', { path, revision, ...decision });
    return decision.verb === 'reject' ? 'Rejected.' : 'Approved.';
  }

  const overwriting =
    'This replaces what was written meanwhile, which stays in the page’s history.';
  const approve = useAction(() =>
    resolve({ verb: 'approve' }).catch((error) => {
      if (!hasCode(error, 'conflict') || !outdated) {
        throw error;
      }
      open(
        <FormDialog
          title="Approve over the newer text?"
          lead={overwriting}
          submit="Approve anyway"
          onSubmit={() => resolve({ verb: OVERWRITE })}
        />,
      );
      return undefined;
    }),
  );
  const rejection = (
    <FormDialog
      title="Reject this change?"
      submit="Reject"
      danger
      onSubmit={(form) => resolve({ verb: 'reject', note: textOf(form, 'note') })}
    >
      <LongField
        label="Why (optional)"
        name="note"
        data-first
        maxLength={2000}
        rows={2}
        hint="Its author can read this."
      />
    </FormDialog>
  );
  const correction = (
    <FormDialog
      title="Edit, then approve"
      lead={outdated && overwriting}
      wide
      submit="Approve my version"
      onSubmit={(form) =>
        resolve({ verb: outdated ? OVERWRITE : 'approve', body: String(form.get('body')) })
      }
    >
      <LongField label="Text" name="body" data-first rows={14} defaultValue={body} />
    </FormDialog>
  );

  return (
    <footer className="cluster end">
      <Button icon={X} look="quiet" onClick={() => open(rejection)}>
        Reject
      </Button>
      <Button icon={Pencil} onClick={() => open(correction)}>
        Edit
      </Button>
      <Button icon={Check} look="primary" busy={approve.isPending} onClick={() => approve.mutate()}>
        Approve
      </Button>
    </footer>
  );
}
