import { useApi } from '../../api/place.ts';
import type { Member } from '../../api/types.ts';
import { useNames } from '../../shared/names.ts';
import { FormDialog, textOf } from '../../ui/dialog.tsx';
import { Choice, Field } from '../../ui/fields.tsx';
import { count } from '../../words/text.ts';

interface Who {
  member: Member;
  name: string;
}

export function RenameDialog({ member: { id }, name }: Who) {
  const api = useApi();
  async function save(form: FormData) {
    await api('PATCH /principals/{id}', { id, display_name: textOf(form, 'name') ?? null });
    return 'Saved.';
  }
  return (
    <FormDialog title="Rename" submit="Save" onSubmit={save}>
      <Field label="Name" name="name" maxLength={100} defaultValue={name} />
    </FormDialog>
  );
}

export function OffboardDialog({ member: { id }, name }: Who) {
  const api = useApi();
  async function remove() {
    const { revoked_grants } = await api('DELETE /principals/{id}', { id });
    return `Removed, and ${count(revoked_grants, 'assistant')} disconnected.`;
  }
  return (
    <FormDialog
      title={`Remove ${name}?`}
      lead="They and their assistants lose all access at once, for good. The pages that they wrote stay, and “Export their pages” makes a copy for them. To pause their access, suspend them instead."
      submit="Remove"
      danger
      onSubmit={remove}
    />
  );
}

export function TransferDialog({ member: { id }, name }: Who) {
  const api = useApi();
  async function offer(form: FormData) {
    await api('PUT /transfer', { to: id, organization: textOf(form, 'organization') });
    return 'Offered.';
  }
  return (
    <FormDialog
      title={`Hand control to ${name}?`}
      lead="Once they accept, they decide who may use this memory. You stay on as a member."
      submit="Make the offer"
      onSubmit={offer}
    >
      <Field
        label="Organization (optional)"
        name="organization"
        maxLength={100}
        hint="If they take it over for one."
      />
    </FormDialog>
  );
}

export function DelegationDialog({ member: { id: agent, acts_for = [] }, name }: Who) {
  const api = useApi();
  const names = useNames();
  const people = names.members.map(({ id }) => id).filter((id) => id.startsWith('human:'));
  async function save(form: FormData) {
    for (const human of people.filter((id) => form.has(id) !== acts_for.includes(id))) {
      await api(`${form.has(human) ? 'PUT' : 'DELETE'} /delegations/{agent}/{human}`, {
        agent,
        human,
      });
    }
    return 'Saved.';
  }
  return (
    <FormDialog
      title={`Whom ${name} may act for`}
      lead="It then has only the rights that both of them have."
      submit="Save"
      onSubmit={save}
    >
      <div className="choices">
        {people.map((id) => (
          <Choice
            key={id}
            name={id}
            label={names.member(id)}
            defaultChecked={acts_for.includes(id)}
          />
        ))}
      </div>
    </FormDialog>
  );
}
