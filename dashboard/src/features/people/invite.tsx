import { useState } from 'react';
import type { Api } from '../../api/client.ts';
import { useApi } from '../../api/place.ts';
import { MAIN_BUCKET, useNames } from '../../shared/names.ts';
import { ROLES, type Role } from '../../shared/roles.ts';
import { SecretDialog } from '../../ui/copy.tsx';
import { FormDialog, textOf } from '../../ui/dialog.tsx';
import { useOpenDialog } from '../../ui/dialogs.tsx';
import { Choice, Field, SelectField } from '../../ui/fields.tsx';
import { slug } from '../../words/text.ts';
import { day } from '../../words/time.ts';

export async function invitationFor(api: Api, id: string) {
  const { path, expires } = await api('POST /principals/{id}/invitation', { id });
  const lead = `Send it to them privately. It works once, until ${day(expires)}.`;
  return (
    <SecretDialog title="Their invitation" lead={lead} values={{ Link: location.origin + path }} />
  );
}

/** An id is never given twice, even after its member has left. */
async function freeId(api: Api, stem: string): Promise<string> {
  const { members } = await api('GET /principals', { include_removed: true });
  const taken = new Set(members.map(({ id }) => id));
  let id = stem;
  for (let count = 2; taken.has(id); count++) {
    id = `${stem}-${count}`;
  }
  return id;
}

export function InviteDialog() {
  const api = useApi();
  const names = useNames();
  const open = useOpenDialog();
  const [isAgent, setAgent] = useState(false);
  // If the link cannot be made, a second try must not add them twice.
  const [added, setAdded] = useState<string>();

  async function add(form: FormData) {
    const display_name = textOf(form, 'name') ?? '';
    const id = await freeId(
      api,
      `${isAgent ? 'agent' : 'human'}:${slug(display_name) || 'member'}`,
    );
    await api('POST /principals', {
      id,
      display_name,
      role: textOf(form, 'role') as Role | undefined,
    });
    setAdded(id);
    return id;
  }
  async function invite(form: FormData) {
    const id = added ?? (await add(form));
    if (isAgent) {
      return 'Added. Make it a token under Assistants.';
    }
    open(await invitationFor(api, id));
    return undefined;
  }

  return (
    <FormDialog
      title="Invite someone"
      submit={isAgent ? 'Add agent' : 'Make their link'}
      onSubmit={invite}
    >
      <Field label="Name" name="name" required maxLength={100} />
      <SelectField
        label={`In ${names.bucket(MAIN_BUCKET)}`}
        name="role"
        options={[...ROLES, ['', 'No access']]}
        defaultValue="editor"
      />
      <Choice
        label="It is an agent, not a person"
        hint="A program with rights of its own. It gets a token in place of a link."
        checked={isAgent}
        onChange={(event) => setAgent(event.target.checked)}
      />
    </FormDialog>
  );
}
