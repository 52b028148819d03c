import { Archive, Copy, Pencil, Plus, Trash2, Users } from 'lucide-react';
import { Link } from 'wouter';
import { useApi, usePlace } from '../../api/place.ts';
import { useRead } from '../../api/queries.ts';
import type { Bucket } from '../../api/types.ts';
import { bucketName, MAIN_BUCKET, useNames } from '../../shared/names.ts';
import { Button } from '../../ui/button.tsx';
import { FormDialog, textOf } from '../../ui/dialog.tsx';
import { useOpenDialog } from '../../ui/dialogs.tsx';
import { Field } from '../../ui/fields.tsx';
import { Avatar, Screen } from '../../ui/layout.tsx';
import { Menu } from '../../ui/menu.tsx';
import { Loaded } from '../../ui/states.tsx';
import { count } from '../../words/text.ts';
import { CopyDialog } from './copy-dialog.tsx';
import { ShareDialog } from './share-dialog.tsx';

export default function BucketsScreen() {
  const open = useOpenDialog();
  const query = useRead('GET /partitions', {});
  return (
    <Screen
      title="Buckets"
      lead="Keep work, health or family apart, and give each assistant only the buckets that it needs."
      actions={
        <Button icon={Plus} look="primary" onClick={() => open(<BucketDialog />)}>
          New bucket
        </Button>
      }
    >
      <Loaded query={query}>
        {({ buckets }) => (
          <ul className="tiles">
            {buckets.map((bucket) => (
              <Tile key={bucket.name} bucket={bucket} />
            ))}
          </ul>
        )}
      </Loaded>
    </Screen>
  );
}

function Tile({ bucket }: { bucket: Bucket }) {
  const api = useApi();
  const { is_controller, principal, session } = usePlace();
  const { members } = useNames();
  const open = useOpenDialog();
  const { name, pages } = bucket;
  const mayManage = is_controller || bucket.owner === principal;
  const isShared = members.length > 1;

  async function remove() {
    for (let isEmpty = pages === 0; !isEmpty; ) {
      isEmpty = (await api('POST /partitions/{name}/empty', { name })).done;
    }
    if (pages > 0) {
      return 'Its pages are in the bin.';
    }
    await api('DELETE /partitions/{name}', { name });
    return 'The bucket is removed.';
  }
  const removal =
    pages > 0 ? (
      <FormDialog
        title={`Empty ${bucketName(bucket)}?`}
        lead={`${count(pages, 'page')} will go to the bin.`}
        submit="Empty it"
        danger
        onSubmit={remove}
      />
    ) : (
      <FormDialog
        title={`Remove ${bucketName(bucket)}?`}
        submit="Remove"
        danger
        onSubmit={remove}
      />
    );

  const items = [
    mayManage && {
      label: 'Rename or describe…',
      icon: Pencil,
      run: () => open(<BucketDialog bucket={bucket} />),
    },
    mayManage &&
      isShared && {
        label: 'Who may use it…',
        icon: Users,
        run: () => open(<ShareDialog name={name} />),
      },
    session.contexts.length > 1 && {
      label: 'Copy to another memory…',
      icon: Copy,
      run: () => open(<CopyDialog bucket={bucket} />),
    },
    mayManage &&
      (pages > 0 || name !== MAIN_BUCKET) && {
        label: pages > 0 ? 'Empty…' : 'Remove…',
        icon: Trash2,
        danger: true,
        run: () => open(removal),
      },
  ];
  return (
    <li className="card stack">
      <div className="row">
        <Avatar name="" icon={Archive} />
        <h2 className="grow" dir="auto">
          {bucketName(bucket)}
        </h2>
        <Menu label={`More for ${bucketName(bucket)}`} items={items} />
      </div>
      <p className="muted grow" dir="auto">
        {bucket.description ||
          (name === MAIN_BUCKET
            ? 'Where a page goes unless another bucket is named.'
            : 'No description yet.')}
      </p>
      <div className="spread">
        {bucket.access.includes('read') ? (
          <Link href={`/memory?bucket=${name}`}>{count(pages, 'page')}</Link>
        ) : (
          <small>Not shared with you</small>
        )}
        {isShared && bucket.members && <small>{count(bucket.members.length, 'member')}</small>}
      </div>
    </li>
  );
}

function BucketDialog({ bucket }: { bucket?: Bucket }) {
  const api = useApi();
  async function save(form: FormData) {
    const [label, description] = [textOf(form, 'label'), textOf(form, 'description')];
    if (bucket) {
      await api('PATCH /partitions/{name}', {
        name: bucket.name,
        label,
        description: description ?? '',
      });
      return 'Saved.';
    }
    const { created } = await api('POST /partitions', { label, description });
    return created ? 'The bucket is ready.' : 'You have that bucket already.';
  }
  return (
    <FormDialog
      title={bucket ? 'Rename or describe' : 'New bucket'}
      submit={bucket ? 'Save' : 'Create'}
      onSubmit={save}
    >
      <Field
        label="Name"
        name="label"
        required
        maxLength={100}
        defaultValue={bucket && bucketName(bucket)}
      />
      <Field
        label="What belongs in it"
        name="description"
        defaultValue={bucket?.description}
        hint="Assistants read this to decide where a page goes."
      />
    </FormDialog>
  );
}
