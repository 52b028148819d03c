import { useApi } from '../../api/place.ts';
import { useNames } from '../../shared/names.ts';
import { ROLES, type Role, roleWith } from '../../shared/roles.ts';
import { FormDialog, textOf } from '../../ui/dialog.tsx';
import { Select } from '../../ui/fields.tsx';
import { Avatar, Row } from '../../ui/layout.tsx';

export function ShareDialog({ name }: { name: string }) {
  const api = useApi();
  const names = useNames();
  const access = names.buckets.find((bucket) => bucket.name === name)?.members ?? [];
  const members = names.members
    .filter(({ id }) => /^(human|agent):/.test(id))
    .map(({ id }) => ({
      id,
      role: roleWith(access.find(({ principal }) => principal === id)?.rights ?? []),
    }));

  async function save(form: FormData) {
    for (const member of members) {
      const role = textOf(form, member.id) as Role | undefined;
      if (role !== member.role) {
        await api('PUT /partitions/{name}/access/{principal}', {
          name,
          principal: member.id,
          role: role ?? null,
        });
      }
    }
    return 'Saved.';
  }

  return (
    <FormDialog
      title={`Who may use ${names.bucket(name)}`}
      lead="Their assistants can never do more than they can."
      submit="Save"
      onSubmit={save}
    >
      <ul className="rows">
        {members.map(({ id, role }) => (
          <Row
            key={id}
            start={<Avatar name={names.member(id)} />}
            title={<bdi>{names.member(id)}</bdi>}
          >
            <Select
              aria-label={names.member(id)}
              name={id}
              options={[['', 'No access'], ...ROLES]}
              defaultValue={role ?? ''}
            />
          </Row>
        ))}
      </ul>
    </FormDialog>
  );
}
