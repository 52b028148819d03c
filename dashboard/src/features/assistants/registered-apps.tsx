import { useApi } from '../../api/place.ts';
import { useRead } from '../../api/queries.ts';
import { Button } from '../../ui/button.tsx';
import { SecretDialog } from '../../ui/copy.tsx';
import { FormDialog, textOf } from '../../ui/dialog.tsx';
import { useOpenDialog } from '../../ui/dialogs.tsx';
import { Choice, Field, LongField } from '../../ui/fields.tsx';
import { Card, Row } from '../../ui/layout.tsx';
import { Loaded } from '../../ui/states.tsx';

export function RegisteredApps() {
  const api = useApi();
  const open = useOpenDialog();
  const query = useRead('GET /clients', {});
  async function register(form: FormData) {
    const made = await api('POST /clients', {
      name: textOf(form, 'name') ?? '',
      redirect_uris: textOf(form, 'redirects')?.split(/\s+/) ?? [],
      public: form.has('public'),
    });
    open(
      <SecretDialog
        title="The app is registered"
        lead="Enter this in its OAuth settings."
        values={{ 'Client ID': made.client_id, 'Client secret': made.client_secret }}
      />,
    );
    return undefined;
  }
  const remove = (id_or_name: string) => async () => {
    await api('DELETE /clients/{id_or_name}', { id_or_name });
    return 'Removed.';
  };

  const dialog = (
    <FormDialog title="Register an app" submit="Register" onSubmit={register}>
      <Field label="Name" name="name" required maxLength={100} />
      <LongField
        label="Redirect addresses"
        name="redirects"
        required
        rows={2}
        hint="One on each line."
      />
      <Choice
        name="public"
        label="It cannot keep a secret"
        hint="As with an app on a phone or a desktop."
      />
    </FormDialog>
  );
  return (
    <Card
      title="Registered apps"
      lead="Only for an app that asks you for an OAuth client ID."
      actions={<Button onClick={() => open(dialog)}>Register an app</Button>}
    >
      <Loaded query={query}>
        {({ clients }) =>
          clients.length > 0 && (
            <ul className="rows">
              {clients.map(({ client_id, name }) => (
                <Row key={client_id} title={<bdi>{name}</bdi>} detail={<code>{client_id}</code>}>
                  <Button
                    onClick={() =>
                      open(
                        <FormDialog
                          title="Remove this app?"
                          lead="It can no longer connect."
                          submit="Remove"
                          danger
                          onSubmit={remove(client_id)}
                        />,
                      )
                    }
                  >
                    Remove
                  </Button>
                </Row>
              ))}
            </ul>
          )
        }
      </Loaded>
    </Card>
  );
}
