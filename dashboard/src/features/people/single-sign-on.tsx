import { useState } from 'react';
import { hasCode } from '../../api/client.ts';
import { useApi } from '../../api/place.ts';
import { useRead } from '../../api/queries.ts';
import { Button } from '../../ui/button.tsx';
import { Copyable } from '../../ui/copy.tsx';
import { FormDialog, textOf } from '../../ui/dialog.tsx';
import { useOpenDialog } from '../../ui/dialogs.tsx';
import { Field } from '../../ui/fields.tsx';
import { Card } from '../../ui/layout.tsx';
import { Loaded } from '../../ui/states.tsx';
import { count } from '../../words/text.ts';
import { ProviderLinks } from './provider-links.tsx';
import { ProviderPolicy } from './provider-policy.tsx';

export function SingleSignOn() {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>Single sign-on</summary>
      {isOpen && <Provider />}
    </details>
  );
}

function Provider() {
  const api = useApi();
  const open = useOpenDialog();
  const query = useRead('GET /provider', {});
  const isUnset = hasCode(query.error, 'not_found');

  async function save(form: FormData) {
    const text = (name: string) => textOf(form, name) ?? '';
    await api('PUT /provider', {
      issuer: text('issuer'),
      client_id: text('id'),
      client_secret: text('secret'),
      private: query.data?.private,
    });
    return 'Saved.';
  }
  async function remove() {
    await api('DELETE /provider', {});
    return 'Removed.';
  }

  const setting = (
    <FormDialog title="Your OpenID Connect provider" submit="Save" onSubmit={save}>
      <Field
        label="Issuer"
        name="issuer"
        required
        placeholder="https://login.example.com"
        defaultValue={query.data?.issuer}
      />
      <Field label="Client ID" name="id" required defaultValue={query.data?.client_id} />
      <Field label="Client secret" name="secret" type="password" required />
    </FormDialog>
  );
  const removal = (
    <FormDialog
      title="Remove the provider?"
      lead="Members who sign in only through it can no longer do so."
      submit="Remove"
      danger
      onSubmit={remove}
    />
  );
  const actions = (
    <>
      {query.data && !isUnset && <Button onClick={() => open(removal)}>Remove</Button>}
      <Button onClick={() => open(setting)}>{isUnset ? 'Set up' : 'Change'}</Button>
    </>
  );
  return (
    <Card
      title="Your organization’s sign-in"
      lead="Members can sign in through its OpenID Connect provider."
      actions={actions}
    >
      {!isUnset && (
        <Loaded query={query}>
          {({ issuer, linked, redirect_path, policy }) => (
            <>
              <p>
                <code>{issuer}</code> signs in {count(linked.length, 'member')}. Give it this
                redirect address:
              </p>
              <Copyable label="redirect address" text={location.origin + redirect_path} />
              <ul className="rows">
                <ProviderPolicy policy={policy} />
                <ProviderLinks linked={linked} />
              </ul>
            </>
          )}
        </Loaded>
      )}
    </Card>
  );
}
