import { apiAt } from '../../api/client.ts';
import { useApi, usePlace } from '../../api/place.ts';
import { batchesOf } from '../../api/queries.ts';
import type { Bucket } from '../../api/types.ts';
import { bucketName, contextName } from '../../shared/names.ts';
import { FormDialog } from '../../ui/dialog.tsx';
import { Choice, SelectField } from '../../ui/fields.tsx';
import { count, number } from '../../words/text.ts';

export function CopyDialog({ bucket }: { bucket: Bucket }) {
  const api = useApi();
  const { handle, session } = usePlace();
  const others = session.contexts.filter((context) => context.handle !== handle);

  async function copy(form: FormData) {
    const target = apiAt(String(form.get('target')));
    const { name } = await target('POST /partitions', {
      label: bucketName(bucket),
      description: bucket.description,
    });
    const source = { name: bucket.name, include_sensitive: form.has('sensitive') };
    let [copied, leftOut] = [0, 0];
    for await (const batch of batchesOf((cursor) =>
      api('GET /partitions/{name}/copies', { ...source, cursor }),
    )) {
      const result = await target('POST /partitions/{name}/copies', { name, copies: batch.copies });
      copied += result.copied;
      leftOut += result.known + result.taken_paths.length + batch.sensitive_left_out;
    }
    const rest = leftOut > 0 ? ` Left out as sensitive or already there: ${number(leftOut)}.` : '';
    return `Copied ${count(copied, 'page')}.${rest}`;
  }

  return (
    <FormDialog
      title={`Copy ${bucketName(bucket)}`}
      lead="The copies go into a bucket of the same name. Whoever controls that memory, or shares that bucket, can read them. Later changes do not follow."
      submit="Copy"
      onSubmit={copy}
    >
      <SelectField
        label="To"
        name="target"
        data-first
        options={others.map((other) => [other.handle, contextName(other, session.contexts)])}
      />
      <Choice name="sensitive" label="Sensitive pages too" />
    </FormDialog>
  );
}
