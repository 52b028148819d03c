import { useApi } from '../../api/place.ts';
import { useRead } from '../../api/queries.ts';
import type { Output } from '../../api/types.ts';
import { Button } from '../../ui/button.tsx';
import { FormDialog, textOf } from '../../ui/dialog.tsx';
import { useOpenDialog } from '../../ui/dialogs.tsx';
import { Choice, LongField } from '../../ui/fields.tsx';
import { Row } from '../../ui/layout.tsx';
import { Loaded } from '../../ui/states.tsx';
import { count } from '../../words/text.ts';

type Props = Pick<Output<'GET /provider'>, 'policy'>;

export function ProviderPolicy({ policy }: Props) {
  const open = useOpenDialog();
  return (
    <Row
      title="Apps that the provider may let in by itself"
      detail={
        policy
          ? `${count(policy.clients.length, 'app')}, with up to ${count(policy.scopes.length, 'permission')}`
          : 'None. Each member approves their own.'
      }
    >
      <Button onClick={() => open(<PolicyDialog policy={policy} />)}>Choose apps</Button>
    </Row>
  );
}

function PolicyDialog({ policy }: Props) {
  const api = useApi();
  const query = useRead('GET /scopes', {});
  async function save(form: FormData) {
    const clients = textOf(form, 'clients')?.split(/\s+/);
    const scopes = form.getAll('scope').map(String);
    await api('PUT /provider/policy', { policy: clients ? { clients, scopes } : null });
    return 'Saved.';
  }

  return (
    <FormDialog
      title="Apps that the provider may let in"
      lead="No member is asked. An app never gets more than its member may do."
      submit="Save"
      disabled={!query.data}
      onSubmit={save}
    >
      <LongField
        label="Client IDs"
        name="clients"
        rows={2}
        data-first
        defaultValue={policy?.clients.join('\n')}
        hint="One on each line. Leave it empty to turn this off."
      />
      <Loaded query={query}>
        {({ scopes }) => (
          <fieldset className="choices" aria-label="The most that they may do">
            {scopes.map(({ scope, title }) => (
              <Choice
                key={scope}
                name="scope"
                value={scope}
                label={title}
                defaultChecked={policy?.scopes.includes(scope)}
              />
            ))}
          </fieldset>
        )}
      </Loaded>
    </FormDialog>
  );
}
