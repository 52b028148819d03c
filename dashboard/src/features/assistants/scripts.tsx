import { useApi } from '../../api/place.ts';
import type { Grant } from '../../api/types.ts';
import { Button } from '../../ui/button.tsx';
import { SecretDialog } from '../../ui/copy.tsx';
import { FormDialog, textOf } from '../../ui/dialog.tsx';
import { useOpenDialog } from '../../ui/dialogs.tsx';
import { Field, SelectField } from '../../ui/fields.tsx';
import { Card, Row } from '../../ui/layout.tsx';
import { Standing } from './summary.tsx';
import { LIFETIMES } from './token-dialog.tsx';

const WARNING =
  'A management token can do all that its person can. Never give one to an assistant.';

export function Scripts({ grants }: { grants: Grant[] }) {
  const api = useApi();
  const open = useOpenDialog();
  async function create(form: FormData) {
    const input = { name: textOf(form, 'name') ?? '', lifetime_ms: Number(form.get('lifetime')) };
    const { token } = await api('POST /management-tokens', input);
    open(<SecretDialog title="Your management token" lead={WARNING} values={{ Token: token }} />);
    return undefined;
  }
  const revoke = (id: string) => async () => {
    await api('DELETE /grants/{id}', { id });
    return 'Revoked.';
  };

  const dialog = (
    <FormDialog
      title="Make a management token"
      lead={WARNING}
      submit="Make token"
      onSubmit={create}
    >
      <Field label="Name" name="name" required maxLength={100} placeholder="Nightly backup" />
      <SelectField label="It ends" name="lifetime" options={LIFETIMES} />
    </FormDialog>
  );
  return (
    <Card
      title="Scripts"
      lead={WARNING}
      actions={<Button onClick={() => open(dialog)}>Make a management token</Button>}
    >
      {grants.length > 0 && (
        <ul className="rows">
          {grants.map((grant) => (
            <Row
              key={grant.id}
              title={<bdi>{grant.client.name}</bdi>}
              detail={<Standing grant={grant} />}
            >
              <Button
                onClick={() =>
                  open(
                    <FormDialog
                      title="Revoke this token?"
                      lead="Its script stops working at once."
                      submit="Revoke"
                      danger
                      onSubmit={revoke(grant.id)}
                    />,
                  )
                }
              >
                Revoke
              </Button>
            </Row>
          ))}
        </ul>
      )}
    </Card>
  );
}
