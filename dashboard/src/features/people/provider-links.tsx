import { useApi } from '../../api/place.ts';
import { useNames } from '../../shared/names.ts';
import { Button } from '../../ui/button.tsx';
import { FormDialog, textOf } from '../../ui/dialog.tsx';
import { useOpenDialog } from '../../ui/dialogs.tsx';
import { Field } from '../../ui/fields.tsx';
import { Row } from '../../ui/layout.tsx';

/** A row for each person, with whether the provider signs them in. */
export function ProviderLinks({ linked }: { linked: readonly string[] }) {
  const names = useNames();
  const open = useOpenDialog();
  return names.members
    .filter(({ id }) => id.startsWith('human:'))
    .map(({ id }) => {
      const name = names.member(id);
      const isLinked = linked.includes(id);
      const Change = isLinked ? UnlinkDialog : LinkDialog;
      const verb = isLinked ? 'Unlink' : 'Link';
      return (
        <Row
          key={id}
          title={<bdi>{name}</bdi>}
          detail={isLinked ? 'Signs in through the provider' : 'Not linked'}
        >
          <Button
            aria-label={`${verb} ${name}`}
            onClick={() => open(<Change id={id} name={name} />)}
          >
            {verb}
          </Button>
        </Row>
      );
    });
}

interface Person {
  id: string;
  name: string;
}

function LinkDialog({ id, name }: Person) {
  const api = useApi();
  async function link(form: FormData) {
    await api('POST /principals/{id}/bind', { id, subject: textOf(form, 'subject') ?? '' });
    return 'Linked.';
  }
  return (
    <FormDialog title={`Link ${name}`} submit="Link" onSubmit={link}>
      <Field
        label="Subject"
        name="subject"
        required
        maxLength={255}
        hint="Their exact “sub” at the provider, which is seldom their email address."
      />
    </FormDialog>
  );
}

function UnlinkDialog({ id, name }: Person) {
  const api = useApi();
  async function unlink() {
    await api('DELETE /principals/{id}/bind', { id });
    return 'Unlinked.';
  }
  return (
    <FormDialog
      title={`Unlink ${name}?`}
      lead="The provider can no longer sign them in."
      submit="Unlink"
      danger
      onSubmit={unlink}
    />
  );
}
