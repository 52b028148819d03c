import { Download, Package, Trash2 } from 'lucide-react';
import { urlOf } from '../../api/client.ts';
import { useApi, usePlace } from '../../api/place.ts';
import { useRead } from '../../api/queries.ts';
import { useNames } from '../../shared/names.ts';
import { useAction } from '../../ui/action.ts';
import { Button, IconButton } from '../../ui/button.tsx';
import { FormDialog } from '../../ui/dialog.tsx';
import { useOpenDialog } from '../../ui/dialogs.tsx';
import { Field } from '../../ui/fields.tsx';
import { Avatar, Card, Row, When } from '../../ui/layout.tsx';
import { Loaded } from '../../ui/states.tsx';
import { count, fileSize } from '../../words/text.ts';

export function Exports() {
  const api = useApi();
  const { handle } = usePlace();
  const names = useNames();
  const open = useOpenDialog();
  const query = useRead('GET /exports', {});
  const remove = useAction(async (id: string) => {
    await api('DELETE /exports/{id}', { id });
    return 'The export is deleted.';
  });
  async function create(form: FormData) {
    const passphrase = String(form.get('passphrase'));
    if (passphrase !== form.get('repeat')) {
      throw new Error('The two passphrases differ.');
    }
    await api('POST /exports', { passphrase: passphrase || undefined });
    return 'Your export is ready to download.';
  }

  const dialog = (
    <FormDialog
      title="Export everything"
      lead="Without a passphrase, anyone who gets the file can read all of it, sensitive pages too."
      submit="Make the export"
      onSubmit={create}
    >
      <Field
        label="Passphrase (optional)"
        name="passphrase"
        type="password"
        autoComplete="new-password"
        data-first
        hint="It cannot be recovered."
      />
      <Field label="The same again" name="repeat" type="password" autoComplete="new-password" />
    </FormDialog>
  );
  return (
    <Card
      title="Export"
      lead="Pages, history, profile and access log in one open archive. It is held here for a day."
      actions={
        <Button icon={Package} onClick={() => open(dialog)}>
          Export everything
        </Button>
      }
    >
      <Loaded query={query}>
        {({ exports }) =>
          exports.length > 0 && (
            <ul className="rows">
              {exports.map(({ id, name, page_count, bytes, created, requested_by, client }) => (
                <Row
                  key={id}
                  start={<Avatar name="" icon={Package} />}
                  title={name}
                  detail={
                    <span className="dotted">
                      <span>{count(page_count, 'page')}</span>
                      <span>{fileSize(bytes)}</span>
                      <bdi>{names.actor({ principal: requested_by, client })}</bdi>
                      <When time={created} />
                    </span>
                  }
                >
                  <a
                    className="button"
                    download
                    href={urlOf(handle, 'GET /exports/{id}/archive', { id })}
                  >
                    <Download /> Download
                  </a>
                  <IconButton
                    icon={Trash2}
                    label="Delete this export"
                    onClick={() => remove.mutate(id)}
                  />
                </Row>
              ))}
            </ul>
          )
        }
      </Loaded>
    </Card>
  );
}
