import { HeartPulse, Puzzle } from 'lucide-react';
import { useApi } from '../../api/place.ts';
import type { Output } from '../../api/types.ts';
import { useAction } from '../../ui/action.ts';
import { Button } from '../../ui/button.tsx';
import { FormDialog, textOf } from '../../ui/dialog.tsx';
import { useOpenDialog } from '../../ui/dialogs.tsx';
import { Field, LongField } from '../../ui/fields.tsx';
import { Avatar, Card, Row } from '../../ui/layout.tsx';
import { spelledOut } from '../../words/text.ts';

type Extension = Output<'GET /extensions'>['extensions'][number];

export const HEALTH_NAMESPACE = 'pcp.health';

export function sectionName(namespace: string): string {
  return spelledOut(namespace.split('.').at(-1) ?? namespace);
}

export function Sections({ extensions }: { extensions: Extension[] }) {
  const api = useApi();
  const open = useOpenDialog();
  const toggle = useAction(
    async ({ namespace, enabled }: Pick<Extension, 'namespace' | 'enabled'>) => {
      await api('PATCH /extensions/{namespace}', { namespace, enabled: !enabled });
      return enabled
        ? 'Turned off. What you filled in is kept.'
        : 'Turned on. No assistant can read it until you allow that.';
    },
  );
  async function register(form: FormData) {
    const schema = JSON.parse(String(form.get('schema')));
    await api('PUT /extensions/{namespace}', {
      namespace: textOf(form, 'namespace') ?? '',
      schema,
    });
    return 'Added.';
  }

  const dialog = (
    <FormDialog
      title="Add a section"
      lead="For a developer: its form is drawn from a JSON Schema."
      submit="Add"
      onSubmit={register}
    >
      <Field label="Namespace" name="namespace" required placeholder="org.example.pets" />
      <LongField label="JSON Schema" name="schema" required rows={8} />
    </FormDialog>
  );
  const hasHealth = extensions.some(({ namespace }) => namespace === HEALTH_NAMESPACE);
  const all = hasHealth
    ? extensions
    : [{ namespace: HEALTH_NAMESPACE, enabled: false }, ...extensions];
  return (
    <Card
      title="More sections"
      lead="An assistant needs a separate permission for each."
      actions={<Button onClick={() => open(dialog)}>Add a section</Button>}
    >
      <ul className="rows">
        {all.map((extension) => {
          const isHealth = extension.namespace === HEALTH_NAMESPACE;
          return (
            <Row
              key={extension.namespace}
              start={<Avatar name="" icon={isHealth ? HeartPulse : Puzzle} />}
              title={sectionName(extension.namespace)}
              detail={
                isHealth ? 'Allergies, conditions, medications and doctors' : extension.namespace
              }
            >
              <Button onClick={() => toggle.mutate(extension)}>
                {extension.enabled ? 'Turn off' : 'Turn on'}
              </Button>
            </Row>
          );
        })}
      </ul>
    </Card>
  );
}
