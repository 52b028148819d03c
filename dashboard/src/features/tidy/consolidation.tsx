import { FlaskConical } from 'lucide-react';
import { useApi } from '../../api/place.ts';
import { useRead } from '../../api/queries.ts';
import type { Output } from '../../api/types.ts';
import { useAction } from '../../ui/action.ts';
import { Button } from '../../ui/button.tsx';
import { FormDialog, textOf } from '../../ui/dialog.tsx';
import { useOpenDialog } from '../../ui/dialogs.tsx';
import { Field } from '../../ui/fields.tsx';
import { Card } from '../../ui/layout.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { NextBatch } from './next-batch.tsx';

type Endpoint = Output<'GET /consolidation'>['endpoint'];

export function Consolidation() {
  const api = useApi();
  const open = useOpenDialog();
  const query = useRead('GET /consolidation', {});
  const stop = useAction(async () => {
    await api('DELETE /consolidation', {});
    return 'Turned off.';
  });

  return (
    <Loaded query={query}>
      {({ endpoint }) => {
        const choose = () => open(<EndpointDialog endpoint={endpoint} />);
        return endpoint ? (
          <>
            <Card
              title={endpoint.model}
              lead={<code>{endpoint.url}</code>}
              actions={
                <>
                  <Button onClick={() => stop.mutate()}>Turn off</Button>
                  <Button onClick={choose}>Change</Button>
                </>
              }
            />
            <NextBatch host={new URL(endpoint.url).host} />
          </>
        ) : (
          <div className="card">
            <Empty
              icon={FlaskConical}
              title="Let a model distil lasting facts"
              action={<Button onClick={choose}>Choose a model</Button>}
            >
              It reads the pages that you send it, and its findings wait under Review. Nothing is
              sent unless you ask.
            </Empty>
          </div>
        );
      }}
    </Loaded>
  );
}

function EndpointDialog({ endpoint }: { endpoint: Endpoint }) {
  const api = useApi();
  async function save(form: FormData) {
    await api('PUT /consolidation', {
      url: textOf(form, 'url') ?? '',
      model: textOf(form, 'model') ?? '',
      key: textOf(form, 'key'),
    });
    return 'Saved. Nothing has been sent.';
  }

  return (
    <FormDialog
      title="The model that distils"
      lead="Any service with OpenAI’s chat API. One on a private network is set at the command line."
      submit="Save"
      onSubmit={save}
    >
      <Field
        label="Address"
        name="url"
        required
        placeholder="https://models.example/v1"
        defaultValue={endpoint?.url}
      />
      <Field label="Model" name="model" required defaultValue={endpoint?.model} />
      <Field
        label="Key"
        name="key"
        type="password"
        hint={endpoint?.has_key && 'Give it again: the old one is not kept.'}
      />
    </FormDialog>
  );
}
