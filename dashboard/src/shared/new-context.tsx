import { useLocation } from 'wouter';
import { ApiError, request } from '../api/client.ts';
import { usePlace } from '../api/place.ts';
import { refresh } from '../ui/action.ts';
import { FormDialog, textOf } from '../ui/dialog.tsx';
import { Choice, Field } from '../ui/fields.tsx';
import { slug } from '../words/text.ts';
import { keyPage } from './key-pages.ts';

export function NewContextDialog() {
  const { session } = usePlace();
  const [, navigate] = useLocation();
  async function create(form: FormData) {
    const handle = slug(textOf(form, 'name') ?? '');
    if (!handle) {
      throw new ApiError('invalid_input', 'The name needs some of the letters a to z, or digits.');
    }
    await request('POST', '/api/contexts', {
      handle,
      kind: form.get('kind'),
      organization: textOf(form, 'organization'),
      display_name: session.accountName,
    });
    if (form.has('own-keys')) {
      location.assign(keyPage(handle, 'keys/setup', `/app/${handle}`));
      return undefined;
    }
    await refresh();
    navigate(`~/app/${handle}`);
    return 'Your new memory is ready.';
  }

  return (
    <FormDialog
      title="New memory"
      lead="It has its own pages, assistants and address. Nothing crosses over by itself."
      submit="Create"
      onSubmit={create}
    >
      <Field
        label="Name"
        name="name"
        required
        maxLength={48}
        hint="It becomes part of the address, and cannot be changed."
      />
      <fieldset className="choices" aria-label="What it is for">
        <Choice
          type="radio"
          name="kind"
          value="team"
          defaultChecked
          label="A team"
          hint="Shared with the people you invite."
        />
        <Choice
          type="radio"
          name="kind"
          value="work"
          label="My work"
          hint="Kept apart from your private life."
        />
        <Choice
          type="radio"
          name="kind"
          value="personal"
          label="Myself"
          hint="Nobody else can join it."
        />
      </fieldset>
      <Field
        label="Organization (optional)"
        name="organization"
        maxLength={100}
        hint="If one is named, it controls this memory, and you act for it."
      />
      <Choice
        name="own-keys"
        label="Hold my own keys"
        hint="You choose a passphrase next. Once you have, this server cannot read the memory by itself."
      />
    </FormDialog>
  );
}
